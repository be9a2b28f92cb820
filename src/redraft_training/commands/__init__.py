"""`redraft train` and `redraft model`."""
