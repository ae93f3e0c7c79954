"""Label, check and rewrite the formality of text."""
