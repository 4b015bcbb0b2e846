"""Normalising, annotating and chunking."""
