"""Putting trained files together as a bundle."""
