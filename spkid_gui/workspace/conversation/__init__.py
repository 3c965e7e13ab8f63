"""Who spoke when in a recording, as a document that can be edited, saved and exchanged."""
