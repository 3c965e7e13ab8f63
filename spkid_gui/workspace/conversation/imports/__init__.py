"""Turns and transcripts from other programs' files. `docs/conversations.md` says what is taken from each."""
