"""Reading drafts, pairing them by student, and writing reports."""
