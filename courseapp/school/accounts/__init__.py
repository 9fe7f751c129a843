"""Optional accounts, and what a learner may do with their own data."""
