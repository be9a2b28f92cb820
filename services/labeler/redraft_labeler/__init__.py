"""The labeler: EditSequences, the joint CRF and mutation."""
