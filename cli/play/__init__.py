"""`talehost play`: an adventure in the terminal."""
