"""The classifier: final purposes and desirability, from a BERT-family encoder."""
