"""What feedback rules can ask of a result."""
