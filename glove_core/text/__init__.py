"""Files as people have them, to clean lines of tokens."""
