"""Metrics. Each score carries the signature that reproduces it."""
