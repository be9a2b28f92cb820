"""Training the classifier's judges of desirability."""
