"""The representation paper's baseline (§2.2): a linear classifier on a frozen encoder."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

Labelled = Sequence[tuple[str, str]]
"""Texts, each with its style."""


def probe(embed: Callable[[Sequence[str]], np.ndarray], train: Labelled, test: Labelled) -> float:
    """Accuracy on `test` in percent, averaged over the styles."""
    (texts, styles), (test_texts, test_styles) = zip(*train, strict=True), zip(*test, strict=True)
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced", max_iter=2000))
    model.fit(embed(texts), styles)
    return 100 * float(balanced_accuracy_score(test_styles, model.predict(embed(test_texts))))
