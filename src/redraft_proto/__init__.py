"""Stubs generated from `proto/`."""
