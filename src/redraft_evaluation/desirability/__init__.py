"""Learning from auxiliary sources (Afrin and Litman): the model, its regimes and its tables."""
