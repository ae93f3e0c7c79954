"""Rewriting text: the engines, and the model folder."""
