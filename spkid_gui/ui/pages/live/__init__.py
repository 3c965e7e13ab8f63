"""Live: who is speaking now, and the frames that the answer rests on."""
