"""Finding a value for each of a tool's parameters."""
