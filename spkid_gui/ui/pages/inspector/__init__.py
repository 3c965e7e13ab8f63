"""The Inspector: which frames a decision rested on."""
