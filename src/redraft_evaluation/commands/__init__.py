"""`redraft evaluate` and `redraft benchmark`."""
