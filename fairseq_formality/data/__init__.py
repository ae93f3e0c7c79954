"""Data folders: making them from text, and reading them into batches."""
