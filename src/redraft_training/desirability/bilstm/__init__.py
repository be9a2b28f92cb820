"""The model of Afrin and Litman, and its ways of learning from auxiliary corpora."""
