"""Score how alike two English sentences are, from 0 to 5."""

__version__ = "0.1.0"
