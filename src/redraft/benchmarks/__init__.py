"""Commands for `python -m`. The benchmarks themselves are in `redraft_evaluation`."""
