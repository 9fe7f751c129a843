"""The course itself: lessons, questions and progress."""
