"""Serving the site, on a laptop or for a school."""
