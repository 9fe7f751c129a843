"""The playground: runs that a learner steps through, breaks, reviews, keeps and shares."""
