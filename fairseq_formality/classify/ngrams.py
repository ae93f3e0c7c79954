"""A judge that shares nothing with the guiding classifier: logistic regression on a bag of n-grams."""

from collections.abc import Mapping, Sequence

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from fairseq_formality.errors import FormalityError


class NgramJudge:
    def __init__(self, texts: Mapping[str, Sequence[str]], spaced: bool = True) -> None:
        """Learns from each style's lines: words and word pairs, or up to three characters if not `spaced`."""
        examples = [(line, style) for style, lines in texts.items() for line in lines if line.strip()]
        self.styles = sorted({style for _, style in examples})
        if len(self.styles) < 2:
            raise FormalityError("a judge needs text in two styles or more")
        features = (
            {"token_pattern": r"\S+", "ngram_range": (1, 2)} if spaced else {"analyzer": "char", "ngram_range": (1, 3)}
        )
        regression = LogisticRegression(class_weight="balanced", max_iter=1000)
        self._model = make_pipeline(CountVectorizer(binary=True, **features), regression).fit(
            *zip(*examples, strict=True)
        )

    def __call__(self, texts: Sequence[str]) -> list[str]:
        return [str(style) for style in self._model.predict(texts)]
