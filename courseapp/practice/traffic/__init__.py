"""A personal base URL, and the traffic that reaches it. The labs build on the same parts."""
