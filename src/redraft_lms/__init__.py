"""Fetching drafts from Canvas and Moodle, and posting slips back."""
