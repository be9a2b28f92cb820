"""Measuring accuracy and speed, and the papers' tables. Nothing else imports it."""
