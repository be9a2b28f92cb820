"""Roles and theses on real school essays, with folds by topic."""
