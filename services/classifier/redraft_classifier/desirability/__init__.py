"""Whether a reasoning revision is likely to help its essay."""
