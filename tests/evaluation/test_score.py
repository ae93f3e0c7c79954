import json
import math
from html.parser import HTMLParser

import pytest
import toy
from commands import formality, refusal, write

from fairseq_formality.evaluation.gleu import gleu
from fairseq_formality.text.lines import read_texts


def scores(*arguments):
    return [
        {name: metric["value"] for name, metric in json.loads(line)["metrics"].items()}
        for line in formality("score", "--json", *arguments).lines
    ]


@pytest.mark.parametrize(("name", "published"), [("yelp", 7.58), ("amazon", 20.73), ("imagecaption", 11.30)])
def test_gleu_of_copying_is_the_transfer_papers(corpus, name, published):
    rows = [line.split("\t") for side in (0, 1) for line in read_texts(corpus(name) / f"reference.{side}")]
    sources = [row[0] for row in rows]
    assert round(gleu(sources, sources, [[row[1] for row in rows]]).value, 2) == published


def test_gleu_of_copying_on_jfleg(corpus):
    sources, *references = (
        read_texts(corpus("jfleg") / f"test.{name}") for name in ("src", "ref0", "ref1", "ref2", "ref3")
    )
    assert gleu(sources, sources, references).value == pytest.approx(40.54, abs=0.1)


def test_gleu_takes_away_what_should_have_changed():
    source, reference = ["a b c d e f bad"], [["a b c d e f good"]]
    assert gleu(source, source, reference).value == pytest.approx(100 * (5 / 7 * 4 / 6 * 3 / 5 * 2 / 4) ** 0.25)
    assert gleu(["a b c d e f fine"], source, reference).value == pytest.approx(100 * (3 / 7) ** 0.25)


def test_japanese_is_tokenized_and_judged_sentence_by_sentence(tmp_path):
    source = write(tmp_path / "s", ["雨が降る。風が吹く。花屋。", "本を読む。"])
    output = write(tmp_path / "o", ["雨が降ります。風が吹く。花屋。", "本を"])
    flags = [output, "--source", source, "--reference", output, "--target-style", "formal"]
    (result,) = scores(*flags)
    assert (result["bleu"], result["chrf"], result["accuracy"]) == pytest.approx((100, 100, 100 / 3))
    assert result["g_score"] == pytest.approx(math.sqrt(100 * 100 / 3))
    assert "tok:ja-mecab" in formality("score", *flags).out


def test_accuracy_is_averaged_over_styles(tmp_path):
    wanted = write(tmp_path / "w", ["informal"] * 3 + ["formal"])
    assert scores(write(tmp_path / "o", ["雨だ。"] * 4), "--target-styles", wanted)[0]["accuracy"] == 50


def test_m_acc_counts_only_segments_in_one_style(tmp_path):
    polite, plain = write(tmp_path / "f", ["雨[F]です[/F]"] * 5), write(tmp_path / "i", ["雨[F]だ[/F]"] * 5)
    output = write(tmp_path / "o", ["雨です", "風です", "雨だ", "雨", "雨だし風です"])
    (result,) = scores(output, "--target-style", "formal", "--annotated", f"informal={plain}", f"formal={polite}")
    assert (result["m_acc"], result["m_acc_coverage"]) == pytest.approx((200 / 3, 60))


def test_either_judge_scores_any_language(data, model_folder, tmp_path):
    output = write(tmp_path / "o", ["cat please", "owl owl please", "fox yo", "bee please . ."])
    texts = [f"{style}={data.parent}/train.{style}" for style in ("casual", "polite")]
    for judge in (["--judge", model_folder], ["--judge-text", *texts]):
        assert scores(output, "--target-style", "polite", *judge) == [{"accuracy": 75, "no_repeat": 75}]
    assert "needs --judge" in refusal("score", output, "--target-style", "polite")


def test_several_references_and_the_paired_bootstrap(tmp_path):
    polite, casual = (write(tmp_path / style, toy.sentences("train", style)) for style in ("polite", "casual"))
    near = write(tmp_path / "near", ["cat", *toy.sentences("train", "casual")[1:]])
    assert scores(casual, "--reference", polite, "--reference", casual)[0]["bleu"] == pytest.approx(100)
    base, better, similar = scores(casual, polite, near, "--reference", polite, "--paired-bootstrap")
    assert "bleu_p_value" not in base and better["bleu_p_value"] < 0.01 < similar["bleu_p_value"]


def test_perplexity_is_the_models_own_loss(pretrained, tmp_path):
    import torch
    import transformers

    folder = pretrained("GPT2LMHeadModel", n_embd=8, n_layer=1, n_head=1, initializer_range=1.0)
    model = transformers.GPT2LMHeadModel.from_pretrained(folder)
    rows = [torch.tensor([[1, 3, 4, 5]]), torch.tensor([[1, 6]])]
    loss = sum(model(row, labels=row).loss.item() * (row.size(1) - 1) for row in rows) / 4
    (result,) = scores(write(tmp_path / "o", ["cat dog owl", "", "fox"]), "--language-model", folder)
    assert result["perplexity"] == pytest.approx(math.exp(loss), rel=1e-4)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_the_page_marks_edits_and_users_text_stays_text(tmp_path):
    markup = "</td><script>alert(1)</script><img src=x>&amp;"
    source, output = write(tmp_path / "s", [f"{markup}雨だ。"]), write(tmp_path / "<b>o", [f"{markup}雨です。"])
    command = [
        "score",
        output,
        "--source",
        source,
        "--reference",
        output,
        "--language",
        "ja",
        "--target-style",
        "formal",
    ]
    formality(*command, "--html", tmp_path / "page.html")
    html = (tmp_path / "page.html").read_text(encoding="utf-8")
    page = Page(html)
    assert not {"script", "img", "b", "link"} & set(page.tags) and page.text.count(markup) == 3
    assert "<del>だ</del>" in html and "<ins>です</ins>" in html and "circle" in page.tags
    assert "--overwrite" in refusal(*command, "--html", source)


def test_files_of_unequal_length_are_refused(tmp_path):
    assert "has 1 lines but" in refusal(
        "score", write(tmp_path / "a", ["x"]), "--reference", write(tmp_path / "b", ["x", "y"])
    )
