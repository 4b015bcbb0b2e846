"""The schema of run files, and how they are loaded."""
