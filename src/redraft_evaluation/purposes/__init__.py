"""Measuring alignment and purposes, and the first paper's experiment."""
