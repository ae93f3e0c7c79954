"""Lines, sentences, protected spans, edits and subwords, for any language."""
