"""How often each default remark is true."""
