"""Labs: a learner's own tool loop talks to a scripted model, and is graded on what it sends."""
