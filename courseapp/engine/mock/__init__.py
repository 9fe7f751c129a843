"""A deterministic, stateless stand-in for a language model, and the provider around it."""
