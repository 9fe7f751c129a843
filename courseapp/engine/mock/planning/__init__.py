"""Choosing the calls: what was asked for, what each needs, and what to ask first."""
