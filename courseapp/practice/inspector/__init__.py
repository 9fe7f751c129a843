"""Reading a pasted request, and saying what a provider would make of it."""
