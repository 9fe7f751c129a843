"""The mock provider over HTTP, with no web framework: the site and the pytest fixture share it."""
