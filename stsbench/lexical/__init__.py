"""Word similarity: WordNet, PPDB and word vectors."""
