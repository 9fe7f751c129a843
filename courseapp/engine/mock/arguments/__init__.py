"""Step 3: find a value for each of a tool's parameters."""
