"""Step 1: read the conversation, the user's words and the tools' declarations."""
