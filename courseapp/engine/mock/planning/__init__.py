"""Step 2: choose the tools, and the order in which to call them."""
