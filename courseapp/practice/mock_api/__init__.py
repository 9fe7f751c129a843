"""The mock provider over HTTP, at each real provider's own paths."""
