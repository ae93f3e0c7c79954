"""The cases in hard_cases.tsv and pairs.tsv are model-written and model-labelled. ` | ` parts accepted answers."""

import csv
from pathlib import Path

import pytest

from fairseq_formality import FormalityError, Rewriter, label, rewrite

STYLES = ("formal", "informal")


def cases(name):
    with open(Path(__file__).with_name(name), encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [pytest.param(row, id=f"{row['kind']}-{number}") for number, row in enumerate(rows, 2)]


@pytest.mark.parametrize("case", cases("hard_cases.tsv"))
def test_hard_cases(case):
    assert label(case["text"]) == case["label"]
    for style in STYLES:
        assert rewrite(case["text"], style) in case[style].split(" | ")


@pytest.mark.parametrize("case", cases("pairs.tsv"))
def test_the_first_answer_in_each_style_becomes_an_answer_in_the_other(case):
    for style, other in (STYLES, STYLES[::-1]):
        text = case[style].split(" | ")[0]
        assert (label(text), rewrite(text, style)) == (style, text)
        assert rewrite(text, other) in case[other].split(" | ")


@pytest.mark.parametrize(
    ("polite", "plain"),
    [
        ("少々お時間をいただけますか。", "少々お時間をもらえるか。"),
        ("こちらにご記入いただけますでしょうか。", "こちらに記入してもらえるだろうか。"),
        ("お名前を教えていただけますか？", "お名前を教えてもらえる？"),
        ("本日の営業は終了いたしました。", "本日の営業は終了した。"),
        ("会議室は五階でございます。", "会議室は五階だ。"),
        ("資料を添付しておりますので、ご確認ください。", "資料を添付しているので、確認して。"),
        ("大変申し訳ございません。", "大変申し訳ない。"),
        ("その商品は取り扱っておりません。", "その商品は取り扱っていない。"),
        ("こちらをご覧ください。", "こちらを見て。"),
        ("お待ちくださいませ。", "待って。"),
    ],
)
def test_business_japanese(polite, plain):
    assert rewrite(polite, "informal") == plain


def test_a_final_yo_stays_only_in_a_short_remark():
    texts = ["そこは危ないよ。", "いいと思うよ。", "昨日は海へ行ったよ。とても楽しかったよ。また行きたいよね。"]
    assert rewrite(texts, "formal") == [
        "そこは危ないですよ。",
        "いいと思います。",
        "昨日は海へ行きました。とても楽しかったです。また行きたいですよね。",
    ]


def test_a_sentence_that_breaks_off_has_a_label_but_is_no_fault():
    text = "時間がなかったので、残りの仕事は"
    assert (label(text), rewrite(text, "formal"), label("昨日買った本")) == ("informal", text, "undecided")


def test_the_copula_can_be_dearu():
    text = "これは仮説です。結果は良好でした。検証が必要でしょう。値は高いです。"
    assert (
        rewrite(text, "informal", plain_copula="dearu")
        == "これは仮説である。結果は良好であった。検証が必要であろう。値は高い。"
    )


def test_the_final_rule_looks_only_at_the_last_predicate():
    text = "何度も電話しましたが、誰も出なかった。"
    assert (label(text), label(text, rule="final")) == ("formal", "informal")
    assert label(["雨だが、行きます。", "駅前の花屋"], rule="final") == ["formal", "undecided"]


def test_kept_phrases_are_neither_touched_nor_reported():
    (result,) = Rewriter(keep=["お世話になっております"]).explain(
        "お世話になっております。資料を送ります。", "informal"
    )
    assert (result.text, result.reached) == ("お世話になっております。資料を送る。", True)


def test_unknown_options_are_named():
    for options in ({"to": "polite"}, {"to": "formal", "engine": "magic"}, {"to": "formal", "plain_copula": "ja"}):
        with pytest.raises(FormalityError, match="unknown"):
            rewrite("雨だ。", **options)


def test_no_statute_is_formal(corpus):
    assert "formal" not in label((corpus("ja_statutes") / "sentences.txt").read_text("utf-8").splitlines())


def test_soup_stock_in_a_list_is_no_predicate():
    assert rewrite("材料：顆粒だし", "formal") == "材料：顆粒だし"
