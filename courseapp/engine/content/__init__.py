"""Reading the files that authors write, so that a mistake names its file and line."""
