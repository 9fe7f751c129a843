"""Endless practice: a generated request, with one fault to find and name."""
