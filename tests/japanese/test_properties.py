import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_formality import Rewriter, label

WORDS = """
    雨 私 本 静か 高い 書く 書き 行っ 食べ し する ある あり ない なかっ た て で だ です でし ます まし ません
    ましょう でしょう ください ござい ん の か よ ね が けど と を は に お ご ありがとう すみません ごめん うん
    「 」 『 』 （ ） 。 、 ！ ？ … ー w ` ``` ** <b> </b> <br> <!-- --> https://a.jp/ {n} %s # > - | 👍 ｱ Ａ 1
"""
PIECES = [*WORDS.split(), " ", "\u3000", "\n", "\r\n", "\t", "\x00", "\u2028", "\ufeff", "\ud800", "\u3099"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join) | st.text()
STYLES = st.sampled_from(["formal", "informal"])


def assert_only_reported_edits_differ(result):
    text = result.source
    for edit in reversed(result.edits):
        assert 0 <= edit.start <= edit.end <= len(text)
        text = text[: edit.start] + edit.replacement + text[edit.end :]
        changed = result.source[edit.start : edit.end] + edit.replacement
        assert all("\u3041" <= character <= "\u9fff" or character in "〜～" for character in changed)
    assert text == result.text


@settings(max_examples=1500)
@given(TEXTS, STYLES, st.booleans())
def test_the_rules_change_only_japanese_letters_and_a_second_pass_changes_nothing(text, style, markdown):
    rewriter = Rewriter()
    assert label(text) in ("formal", "informal", "undecided")
    (result,) = rewriter.explain(text, style, markdown=markdown)
    assert_only_reported_edits_differ(result)
    assert rewriter.rewrite(result.text, style, markdown=markdown) == result.text


@pytest.fixture(scope="module")
def shipped():
    return Rewriter(engine="model")


@settings(max_examples=200)
@given(TEXTS, STYLES)
def test_the_model_changes_only_japanese_letters(shipped, text, style):
    assert_only_reported_edits_differ(shipped.explain(text, style)[0])


@pytest.mark.parametrize(
    "unit", ["雨が降る。", "雨が降るが、", "雨が降る", "「雨だ", "（雨だ", "あ", "a", "<", "`雨", " "]
)
def test_a_line_of_fifty_thousand_characters_is_rewritten_to_its_end(unit):
    text = unit * (50_000 // len(unit))
    closed = "」。" if "「" in unit else "。"
    assert Rewriter().rewrite(f"{text}{closed}\n本を読む。", "formal").endswith("\n本を読みます。")
