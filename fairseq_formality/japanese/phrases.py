"""Set phrases, whose other form no conjugation gives."""

import re
from collections.abc import Iterator

from fairseq_formality.japanese.markers import FORMAL, INFORMAL, Kind, Marker
from fairseq_formality.japanese.words import JAPANESE

_ALONE = f"(?<![{JAPANESE}ー])"
_END = f"(?![{JAPANESE}])"
_END_OR_NE = f"(?=ね?{_END})"
_GOZAIMASU = "(?:ござ|御座)いま(?:した|す)"
_SUMIMASEN = "(?<!では)(?<!じゃ)(?<![ずく]に)(?<!で)す[みい]ません"

# Pattern and replacement; the first that matches wins.
POLITE_PHRASES = (
    (f"(ありがとう|有り?難う|おめでとう|おはよう|お早う){_GOZAIMASU}{_END_OR_NE}", r"\1"),
    (f"(ありがとう|おめでとう|おはよう|こんにちは|こんばんは|ごめん)です{_END_OR_NE}", r"\1"),
    (f"(ごちそう|ご馳走|お疲れ|おつかれ|ご苦労)(さま|様)(?:で{_GOZAIMASU}|でした|です){_END}", r"\1\2"),
    (f"(よろしく|宜しく)お(?:願|ねが)い(?:いた|致)?します{_END_OR_NE}", r"\1"),
    (f"(お(?:願|ねが)い)(?:いた|致)?します{_END_OR_NE}", r"\1"),
    (f"{_SUMIMASEN}でした", "すまなかった"),
    (f"{_SUMIMASEN}{_END_OR_NE}", "ごめん"),
    (f"{_SUMIMASEN}|(?:恐|おそ)れ入ります(?=が|けれ?ど)", "すまない"),
    ("(ごめん|御免)なさい(?:ませ)?", r"\1"),
    (f"{_ALONE}(お休み)なさい(?:ませ)?", r"\1"),
    ("(おやすみ|おかえり)なさい(?:ませ)?", r"\1"),
    (f"{_ALONE}(お帰り)なさい(?:ませ)?", r"\1"),
    ("(らっしゃい)ませ(?!ん)", r"\1"),
    ("(?:かしこ|畏)まりました", "わかった"),
)
PLAIN_PHRASES = (
    (f"(ありがとう|有り?難う|おめでとう|おはよう|お早う)(?:ね|な)?{_END}", r"\1ございます"),
    (f"(ありがと|おめでと|おはよ)(?:ね|な)?{_END}", r"\1うございます"),
    (f"{_ALONE}(おやすみ|おかえり){_END}", r"\1なさい"),
    (f"(?<![はも])ごめん(?:ね|な|よ)?{_END}|すまん{_END}|(?<![では])すまない{_END}", "すみません"),
    (f"(?<![では])すまなかった{_END}", "すみませんでした"),
    (f"(よろしく|宜しく){_END_OR_NE}", r"\1お願いします"),
    (f"(?:(?<=[をでもらく、])|^)(お願い)(?=ね?[。！、♪])|(?<=を)(お願い){_END_OR_NE}", r"\1\2します"),
    (f"{_ALONE}(お疲れ|おつかれ|ご苦労)(さま|様){_END}", r"\1\2です"),
    (f"{_ALONE}(お疲れ|おつかれ){_END}", r"\1さまです"),
    (f"(ごちそう|ご馳走)(さま|様){_END}", r"\1\2でした"),
    (f"ちょうだい{_END_OR_NE}|(?<=[をて])頂戴{_END_OR_NE}|(?:(?<=を)|(?<=[てで])お)くれ(?=よ?{_END})", "ください"),
    ("(?<=に)(?<!いずれに)(?<!どちらに)(?:しろ|せよ)(?=[。！])", "してください"),
    (f"(?<=は)(何|なん)だ{_END}", r"\1ですか"),
    (f"あるまい{_END}", "ないでしょう"),
    (f"(?<=[わかがさたなばまらて])ね[えぇ](?=よ{_END})", "ないです"),
    ("^だ(?:が|けど)(?=、)", "ですが"),
    (f"(?<![のご])おいで(?=[よね]?{_END})", "来てください"),
    (f"{_ALONE}そうね{_END}", "そうですね"),
    (f"{_ALONE}そっか{_END}", "そうですか"),
    (f"{_ALONE}(?:うん)+(?=[、。！♪]|$)", "はい"),
    (f"{_ALONE}ううん(?=[、。！♪]|$)", "いいえ"),
)
# These hold ます but are said to friends and strangers alike.
NEUTRAL = re.compile(
    f"(?:はじ|初|始)めまして{_END}|どう(?:いた|致)しまして|(?:あ|明)けまして(?=、?お)|^(?:いただ|頂)きます(?=[。！♪]|$)|です・?ます"
)


class _Table:
    def __init__(self, style: str, rows: tuple[tuple[str, str], ...], hint: str) -> None:
        self.style = style
        self.rows = [(re.compile(pattern), replacement) for pattern, replacement in rows]
        self.hint = re.compile(hint)  # a cheap test that rules out most sentences
        self.any = re.compile("|".join(pattern for pattern, _ in rows))

    def find(self, text: str) -> Iterator[Marker]:
        if not self.hint.search(text):
            return
        for found in self.any.finditer(text):
            matches = ((pattern.match(text, found.start()), replacement) for pattern, replacement in self.rows)
            replacement = next(match.expand(replacement) for match, replacement in matches if match)
            yield Marker(self.style, Kind.PHRASE, *found.span(), replacement=replacement)


_SHARED_HINT = "ありがと|難う|おめでと|おはよ|お早|ごめん|おやすみ|おかえり|さま|様|願い|ねがい"
polite_phrases = _Table(FORMAL, POLITE_PHRASES, f"{_SHARED_HINT}|ません|入ります|なさい|いませ|まりました|はです").find
plain_phrases = _Table(
    INFORMAL,
    PLAIN_PHRASES,
    f"{_SHARED_HINT}|すま|しく|お疲れ|おつかれ|ちょうだい|頂戴|[をお]くれ|うん|そうね|そっか|^だ|おいで|しろ|せよ|まい|は何だ|はなんだ|ね[えぇ]よ",
).find
