"""Putting results into words or into the shape of a schema."""
