"""The instruments that every page shares: payloads, call chips and diagrams."""
