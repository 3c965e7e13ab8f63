"""Each experiment is a function of a `Setup` and a `Progress`, and returns `Findings`."""
