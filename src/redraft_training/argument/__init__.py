"""Training the classifier's roles: the network and its two heads."""
