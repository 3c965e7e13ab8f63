"""The Conversation page: who spoke when in a recording."""
