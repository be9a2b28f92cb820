"""Readers for the corpora that Redraft is trained and measured on."""
