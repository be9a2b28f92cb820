"""From one folder or LMS zip for each draft to pairs, with every student and file accounted for."""
