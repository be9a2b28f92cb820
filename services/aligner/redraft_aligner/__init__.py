"""The aligner: sentences, paragraphs and the first alignment."""
