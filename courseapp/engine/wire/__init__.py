"""What travels between an application and a model: transcript, dialects and rules."""
