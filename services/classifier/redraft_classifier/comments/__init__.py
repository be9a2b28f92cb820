"""What became of the teacher's comments on the old draft."""
