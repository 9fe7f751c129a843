"""The pieces that dialects are built from."""
