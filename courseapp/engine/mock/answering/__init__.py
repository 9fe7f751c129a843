"""Step 4: put the tools' results into an answer."""
