"""Running a lesson's Python in the reader's browser. It needs only the standard library."""
