import pytest
import torch
import toy
from commands import generate, generate_log

from fairseq_formality.data.datasets import Column
from fairseq_formality.data.folder import DataFolder
from fairseq_formality.decoding.fluency import FluencyReranker
from fairseq_formality.decoding.generator import FilteredGenerator


class Listed:
    """A search whose n-best list for the source [k] is given. A hypothesis [s] has the style s."""

    def __init__(self, *lists):
        self.lists, self.asked = lists, []

    def generate(self, models, sample, **options):
        sources = sample["net_input"]["src_tokens"][:, 0].tolist()
        self.asked += sources
        return [
            [{"tokens": torch.tensor([style]), "rank": rank} for rank, style in enumerate(self.lists[k])]
            for k in sources
        ]


def best_ranks(generator, count):
    net_input = {"src_tokens": torch.arange(count)[:, None], "style": torch.ones(count, dtype=torch.long)}
    return [nbest[0]["rank"] for nbest in generator.generate([], {"net_input": net_input})]


def first_token(sentences):
    return [sentence[0] for sentence in sentences]


def test_the_filter_picks_a_lower_hypothesis_and_counts_the_misses():
    generator = FilteredGenerator(Listed([1, 0, 1], [0, 0, 1], [0, 0, 0]), first_token)
    assert best_ranks(generator, 3) == [0, 2, 0]
    assert (generator.counts["lower"], generator.counts["missed"]) == (1, 1)


def test_greedy_first_searches_only_what_fails():
    beam = Listed([1], [0, 1], [1])
    assert best_ranks(FilteredGenerator(beam, first_token, Listed([1], [0], [1])), 3) == [0, 1, 0]
    assert beam.asked == [1]


@pytest.mark.parametrize("flag", ["--filter-nbest", "--greedy-first"])
def test_the_filter_finds_the_style_in_a_copying_models_beam(data, copier, classifier, flag):
    flags = "--target-style polite --beam 5"
    assert toy.share_in("polite", generate(data, copier, flags)) <= 0.3
    assert toy.share_in("polite", generate(data, copier, flags, flag, "--style-classifier", classifier)) >= 0.7


def test_greedy_first_prints_what_a_beam_of_one_prints(data, rewriter, classifier):
    def scored(*flags):
        log = generate_log(data, rewriter, "--target-style polite --beam 1", *flags)
        rows = sorted(line.split("\t") for line in log.split("\n") if line.startswith("D-"))
        return [text for _, _, text in rows], [float(score) for _, score, _ in rows]

    texts, scores = scored("--greedy-first --style-classifier", classifier)
    assert (texts, pytest.approx(scores, abs=1e-4)) == scored()


def test_the_fluency_penalty_prefers_what_people_wrote_and_drops_a_stutter(data):
    folder = DataFolder.open(data)
    rerank = FluencyReranker(Column.styled(folder, "train").batches(), folder.subwords, 2, weight=1)
    texts = ["cat cat please", "owl cat please", "cat owl yo", "cat owl please"]
    tokens = [torch.tensor(row) for row in folder.subwords.encode([*texts, "dog yo", "cat cat yo"])]
    nbest = [
        {"tokens": tokens[rank], "positional_scores": torch.tensor([-0.1 * rank]), "rank": rank} for rank in range(4)
    ]
    assert [each["rank"] for each in rerank(tokens[4], nbest, 1)] == [3, 2, 1]
    assert 0 in [each["rank"] for each in rerank(tokens[5], nbest, 1)]


def test_the_filter_can_ask_for_confidence(data, copier, classifier):
    flags = ["--target-style polite --filter-nbest --fluency-penalty 0.1 --style-classifier", classifier]
    assert toy.share_in("polite", generate(data, copier, *flags, "--filter-confidence 0.9")) >= 0.7
    assert toy.share_in("polite", generate(data, copier, *flags, "--filter-confidence 1")) <= 0.3


def test_beam_and_nbest_keep_their_meaning(data, rewriter):
    assert generate_log(data, rewriter, "--target-style polite --beam 4 --nbest 3").count("\nD-") == 3 * 20


def test_decoding_in_bf16_gives_the_same_text(data, rewriter):
    flags = "--target-style polite"
    assert toy.share_equal(generate(data, rewriter, flags, "--cpu-bf16 on"), generate(data, rewriter, flags)) >= 0.9
