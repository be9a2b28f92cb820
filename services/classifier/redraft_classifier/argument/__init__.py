"""The argument of a whole essay: the role of each sentence, and the thesis."""
