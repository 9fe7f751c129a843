"""Everything that runs without Django."""
