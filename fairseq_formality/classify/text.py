"""A trained classifier on plain text."""

from collections.abc import Sequence

from fairseq_formality.classify.cnn import NumpyCNN, confidence
from fairseq_formality.text.subwords import Subwords

_BATCH = 64


class TextClassifier:
    def __init__(self, subwords: Subwords, cnn: NumpyCNN, styles: Sequence[str]) -> None:
        self.subwords, self.cnn, self.styles = subwords, cnn, list(styles)

    def __call__(self, texts: Sequence[str]) -> list[tuple[str, float]]:
        """The likeliest style of each text, and its probability."""
        verdicts = []
        for start in range(0, len(texts), _BATCH):
            logits = self.cnn.logits(self.subwords.encode([text.strip() for text in texts[start : start + _BATCH]]))
            verdicts += [
                (self.styles[best], float(p)) for best, p in zip(logits.argmax(1), confidence(logits), strict=True)
            ]
        return verdicts
