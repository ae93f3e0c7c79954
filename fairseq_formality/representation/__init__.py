"""Sentence vectors, and what a linear classifier finds in them."""
