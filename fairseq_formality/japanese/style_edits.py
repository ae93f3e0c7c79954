"""Reducing a model's output to the edits that belong to a change of style."""

import re
from collections.abc import Iterator

from fairseq_formality.japanese.markers import Kind, Marker
from fairseq_formality.japanese.sentence import Sentence
from fairseq_formality.japanese.words import ADJECTIVE, JAPANESE, VERB, Words
from fairseq_formality.text.edits import Edit, Span, apply_edits, edits_between
from fairseq_formality.text.protected import BLANK

_WORDS_AHEAD = 4  # all the context that the model needs to conjugate
_CHARACTERS_BEHIND = 8
_NEAR = 16
_UNFAMILIAR = re.compile(f"[^{JAPANESE}ー。、？！?!{BLANK}]")  # an emoji hides the end of a sentence from a small model
_STYLE_LETTERS = re.compile("(?:[ぁ-ん]|下さ?|致|頂|御座|お?願){0,14}")
# Verbs and adjectives that a change of style may bring in.
_HELPERS = frozenset(
    "ある いる てる でる する なる ない いける しれる くださる 下さる くれる もらえる ござる すむ 願う 思う".split()
)


class Window:
    """The stretch of a sentence around some of its markers: all that a model sees of it."""

    def __init__(self, sentence: Sentence, markers: list[Marker]) -> None:
        self.sentence, self.markers = sentence, markers
        self._reach = [_reach(sentence.words, marker) for marker in markers]
        first = sentence.words.index_at(self._reach[0][0])
        start = sentence.words.starts[first - _WORDS_AHEAD] if first > _WORDS_AHEAD else 0
        unfamiliar = _UNFAMILIAR.search(sentence.masked, markers[-1].end, markers[-1].end + _CHARACTERS_BEHIND)
        end = unfamiliar.start() if unfamiliar else min(len(sentence.text), markers[-1].end + _CHARACTERS_BEHIND)
        self._offsets = [offset for offset in range(start, end) if sentence.masked[offset] != BLANK]
        self.text = "".join(sentence.masked[offset] for offset in self._offsets) + "。" * bool(unfamiliar)

    def edits(self, output: str) -> list[Edit] | None:
        """The edits to the sentence that `output` suggests; None if they miss a marker or invent a word."""
        local, edits, untouched = [], [], set(self._reach)
        for edit in edits_between(self.text, output):
            if edit.end > len(self._offsets):
                continue
            end = self._offsets[edit.end - 1] + 1 if edit.end else self._offsets[0]
            start = self._offsets[edit.start] if edit.start < edit.end else end
            old = self.text[edit.start : edit.end]
            near = [(left, right) for left, right in self._reach if left <= end and start <= right]
            is_style = _STYLE_LETTERS.fullmatch(old) and _STYLE_LETTERS.fullmatch(edit.replacement)
            if near and is_style and self.sentence.text[start:end] == old:
                untouched.difference_update(near)
                local.append(edit)
                edits.append(Edit(start, end, edit.replacement))
        if untouched:
            return None
        known = {word.lemma for word in self.sentence.words.all[self._first : self._last]} | _HELPERS
        new = Words(apply_edits(self.text, local)).all
        invents = any(word.lemma not in known for word in new[1:] if word.pos in (VERB, ADJECTIVE))
        return None if invents else edits

    @property
    def _first(self) -> int:
        return max(0, self.sentence.words.index_at(self._offsets[0]))

    @property
    def _last(self) -> int:
        return self.sentence.words.index_at(self._offsets[-1]) + 1


def windows(sentence: Sentence, markers: list[Marker]) -> Iterator[Window]:
    """Markers that are near each other share a window."""
    group = [markers[0]]
    for marker in markers[1:]:
        if marker.start - group[-1].end > _NEAR or marker.end - group[0].start > 4 * _NEAR:
            yield Window(sentence, group)
            group = []
        group.append(marker)
    yield Window(sentence, group)


def _reach(words: Words, marker: Marker) -> Span:
    """Where an edit for this marker may fall: the form itself, the word that it inflects, and a か behind it."""
    if marker.kind is Kind.PHRASE:
        return marker.start, marker.end
    ahead = {Kind.KUDASAI: 2, Kind.MASU: 1, Kind.NEGATIVE: 1, Kind.COMMAND: 1}.get(marker.kind, 0)
    return words.starts[max(0, marker.word - ahead)], marker.end + words.text.startswith("か", marker.end)
