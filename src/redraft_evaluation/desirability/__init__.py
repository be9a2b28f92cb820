"""Measuring desirability: the shipped head, and the second paper's tables."""
