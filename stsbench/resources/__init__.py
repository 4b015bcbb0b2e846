"""The catalogue of corpora, lexicons and models, and how they are fetched and verified."""
