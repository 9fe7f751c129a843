"""Accounts, and the classes that instructors run."""
