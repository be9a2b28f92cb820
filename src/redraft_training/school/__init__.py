"""Adapting a bundle to a school's own labels."""
