"""Decoding: rollouts for training, and the filtered generator."""
