"""Cross-validation and the papers' experiments."""
