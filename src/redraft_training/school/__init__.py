"""A school's own labels: out to a spreadsheet, and back into a bundle."""
