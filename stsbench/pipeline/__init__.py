"""The six stages, their caches, and streaming prediction."""
