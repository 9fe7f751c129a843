"""Classes: who joined an instructor's link, and the reports on them."""
