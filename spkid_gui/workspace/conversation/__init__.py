"""Who spoke when in a recording: its sound, its turns with the user's corrections, and their export."""
