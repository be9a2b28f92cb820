"""Training the labeler: its lexicon, its CRF and its seed LSTM."""
