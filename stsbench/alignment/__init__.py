"""Word and chunk aligners."""
