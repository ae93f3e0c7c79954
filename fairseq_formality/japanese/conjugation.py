"""Verb forms."""

import re
from typing import NamedTuple

from fairseq_formality.japanese.words import VERB, Words


class Endings(NamedTuple):
    plain: str
    negative: str
    polite: str
    past: str
    volitional: str


GODAN = {
    "う": Endings("う", negative="わ", polite="い", past="った", volitional="おう"),
    "く": Endings("く", negative="か", polite="き", past="いた", volitional="こう"),
    "ぐ": Endings("ぐ", negative="が", polite="ぎ", past="いだ", volitional="ごう"),
    "す": Endings("す", negative="さ", polite="し", past="した", volitional="そう"),
    "つ": Endings("つ", negative="た", polite="ち", past="った", volitional="とう"),
    "ぬ": Endings("ぬ", negative="な", polite="に", past="んだ", volitional="のう"),
    "ぶ": Endings("ぶ", negative="ば", polite="び", past="んだ", volitional="ぼう"),
    "む": Endings("む", negative="ま", polite="み", past="んだ", volitional="もう"),
    "る": Endings("る", negative="ら", polite="り", past="った", volitional="ろう"),
}
ICHIDAN = Endings("る", negative="", polite="", past="た", volitional="よう")
SURU = Endings("する", negative="し", polite="し", past="した", volitional="しよう")
AISURU = SURU._replace(negative="さ")
ZURU = Endings("ずる", negative="じ", polite="じ", past="じた", volitional="じよう")
KURU = Endings("くる", negative="こ", polite="き", past="きた", volitional="こよう")
URU = Endings("うる", negative="え", polite="え", past="えた", volitional="えよう")
IKU = GODAN["く"]._replace(past="った")
TOU = GODAN["う"]._replace(past="うた")
NASARU = GODAN["る"]._replace(polite="い")

_GODAN_BY_POLITE = {endings.polite: endings for endings in GODAN.values()}
_E_ROW = "えけげせぜてでねへべめれ"
_ARU = ("ある", "有る", "在る")
_AISURU = frozenset("愛属略害適有要値資辞服制")  # also listed as verbs in す, which now sound old
_NASARU = ("なさる", "くださる", "下さる", "いらっしゃる", "おっしゃる", "仰る", "仰有る", "ござる", "御座る")

# Forms that two verbs share: the text ahead that settles it, and the verb that it then is. First match wins.
HOMOGRAPHS = {
    "行っ": [
        ("[道先上]を$|(連れ|持っ)て$", "行く"),
        ("を[^にへ、]{0,6}$", "行う"),
        ("[にへて]は?も?$|まで$|から$", "行く"),
    ],
    "いっ": [("(と|って|そう|こう|を)は?も?$", "いう"), ("", "いく")],
    "あっ": [("(事故|被害|災難|目|人|彼|彼女|友達)に$", "あう"), ("[がはもでて]$|に$", "ある")],
    "通っ": [("(学校|大学|高校|塾|教室|病院|ジム|[校院園])[にへ]$", "通う"), ("[をが]$", "通る")],
    "降り": [("[雨雪霰雹]", "降る"), ("(を|で|から|に|へ)$", "降りる")],
    "おり": [("(電車|バス|車|階段|船|駅|山)(を|で|から)$", "おりる"), ("", "おる")],
    "き": [("(服|シャツ|コート|着物|セーター)を$", "きる"), ("", "くる")],
    "いき": [("", "いく")],
    "かり": [("を$", "かりる")],
    "たり": [("", "たりる")],
    "あり": [("", "ある")],
    "なり": [("", "なる")],
    "い": [("", "いる")],
    "し": [("", "する")],
}
_HOMOGRAPH_ENDINGS = {"する": SURU, "くる": KURU, "いく": IKU, "行く": IKU} | dict.fromkeys(
    ("降りる", "おりる", "きる", "かりる", "たりる", "いる"), ICHIDAN
)


class Verb(NamedTuple):
    stem: str
    endings: Endings

    @classmethod
    def of(cls, lemma: str, endings: Endings) -> "Verb":
        return cls(lemma.removesuffix(endings.plain), endings)

    @property
    def plain(self) -> str:
        return self.stem + self.endings.plain

    @property
    def polite_stem(self) -> str:
        return self.stem + self.endings.polite

    @property
    def past(self) -> str:
        return self.stem + self.endings.past

    @property
    def te(self) -> str:
        return self.past[:-1] + ("で" if self.past.endswith("だ") else "て")

    @property
    def volitional(self) -> str:
        return self.stem + self.endings.volitional

    @property
    def negative(self) -> str:
        return "ない" if self.plain in _ARU else self.stem + self.endings.negative + "ない"


def verb_at(words: Words, index: int) -> Verb | None:
    """The verb that the dictionary sees in a word, corrected by its context."""
    word = words[index]
    if word.surface == "いっ" and words[index - 1].subtype == "接続助詞":  # 持っていった, unlike 嫌だっていった
        return Verb.of("いく", IKU)
    for context, lemma in HOMOGRAPHS.get(word.surface, ()):
        if re.search(context, words.before(index)):
            return Verb.of(lemma, _HOMOGRAPH_ENDINGS.get(lemma) or GODAN[lemma[-1]])
    lemma, kind = word.lemma, word.conjugation
    if lemma in _NASARU:
        return Verb.of(lemma, NASARU)
    if lemma[:1] in _AISURU and lemma[1:] in ("す", "する") and word.pos == VERB:
        return Verb(lemma[0], AISURU if lemma[0] in "愛属略害適" else SURU)
    if kind.startswith("五段") and lemma[-1] in GODAN:
        if lemma.endswith(("行く", "逝く", "ゆく")) or "カ行促音便" in kind:
            return Verb.of(lemma, IKU)
        return Verb.of(lemma, TOU if lemma.endswith(("問う", "請う", "乞う")) else GODAN[lemma[-1]])
    if word.pos != VERB:
        return None
    for endings, applies in ((SURU, "サ変"), (ZURU, "サ変"), (KURU, "カ変"), (URU, "一段・得ル"), (URU, "下二")):
        if kind.startswith(applies) and lemma.endswith(endings.plain):
            return Verb.of(lemma, endings)
    return Verb.of(lemma, ICHIDAN) if kind.startswith(("一段", "カ変")) and lemma.endswith("る") else None


def verb_before_masu(words: Words, index: int) -> Verb | None:
    """The verb whose polite stem this word is. Its last kana decides where the dictionary cannot."""
    surface = words[index].surface
    verb = verb_at(words, index)
    if verb and surface in (verb.polite_stem, verb.stem + "り"):
        return verb
    return verb_from_polite_stem(surface)


def verb_from_polite_stem(stem: str) -> Verb | None:
    if stem.endswith(tuple(_E_ROW)):
        return Verb(stem, ICHIDAN)
    endings = IKU if stem.endswith("行き") else _GODAN_BY_POLITE.get(stem[-1:])
    return Verb(stem[:-1], endings) if endings else None
