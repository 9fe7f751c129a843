"""The instruments: thin views over the engine."""
