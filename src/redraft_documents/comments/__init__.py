"""A teacher's comments, from wherever she made them to their places in the earlier draft."""
