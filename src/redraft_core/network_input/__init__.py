"""Text as the classifier's networks read it.

The labeler prepares it, since labelers are cheap to add and a GPU worker has one interpreter.
"""
