"""What each provider accepts, and the words in which it refuses the rest."""
