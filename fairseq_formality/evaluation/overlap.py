"""BLEU, chrF and the paired bootstrap, from sacreBLEU."""

from collections.abc import Sequence

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from fairseq_formality.evaluation.score import Score


class Overlap:
    def __init__(self, references: Sequence[Sequence[str]], tokenize: str) -> None:
        """`references` holds one whole set of references after another."""
        self.bleu = BLEU(tokenize=tokenize, force=True, references=references)
        self.metrics = {"bleu": self.bleu, "chrf": CHRF(references=references)}

    def scores(self, outputs: Sequence[str]) -> list[Score]:
        return [
            Score(name, metric.corpus_score(outputs, None).score, str(metric.get_signature()))
            for name, metric in self.metrics.items()
        ]

    def p_values(self, systems: dict[str, list[str]]) -> dict[str, list[Score]]:
        """For each system after the first, the chance of so large a difference from the first if they were equal."""
        signatures, results = PairedTest(list(systems.items()), self.metrics, None, test_type="bs")()
        return {
            system: [
                Score(f"{name}_p_value", float(results[key][row].p_value), str(signature))  # type: ignore[union-attr, arg-type]
                for name, (key, signature) in zip(self.metrics, signatures.items(), strict=True)
            ]
            for row, system in enumerate(systems)
            if row
        }
