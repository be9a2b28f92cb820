"""Results as a spreadsheet in which a teacher corrects them."""
