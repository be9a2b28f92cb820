"""Training the classifier's purposes: the encoder, the cue network and their join."""
