import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from fairseq_formality.text.subwords import EOS, UNK, Subwords

MACHINERY = ["<to_formal>", "<unk>", "</s>", "<s>", "<pad>", "▁", "a▁b c", "\t", "\x00", "  ｱ①  ", "<0x41>", "\u2028"]


@pytest.fixture(scope="module", params=[True, False], ids=["spaced", "unspaced"])
def subwords(request):
    return Subwords.train([*toy.sentences("train", "polite"), *MACHINERY * 20], 400, spaced=request.param)


@given(
    st.lists(st.sampled_from(MACHINERY) | st.text(st.characters(exclude_characters="\n", codec="utf-8"))).map("".join)
)
def test_any_line_survives_and_none_becomes_a_special_symbol(subwords, line):
    *tokens, last = subwords.encode([line])[0]
    assert last == EOS and all(UNK < token < len(subwords) for token in tokens)
    assert subwords.decode(tokens) == line
