"""Questions, their grading, and what learners answered."""
