"""Training background models. Nothing here is imported to identify a speaker."""
