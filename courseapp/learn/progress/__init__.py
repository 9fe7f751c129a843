"""Where a learner stands: the home page, reading, and the certificate."""
