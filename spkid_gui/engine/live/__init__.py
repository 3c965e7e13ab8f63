"""Sound as it happens: the input, listening, recording and playback."""
