"""Building a bundle from the corpora."""
