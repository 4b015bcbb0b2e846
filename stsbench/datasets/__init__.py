"""Pair tables: the SemEval corpora and users' files."""
