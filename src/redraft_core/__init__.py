"""What every part of Redraft shares: types, purposes, errors, limits and the model bundle."""
