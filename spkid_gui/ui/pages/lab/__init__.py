"""The Lab: running the experiments, and showing what they found."""
