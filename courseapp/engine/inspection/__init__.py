"""Reading whatever was pasted, and the report on it."""
