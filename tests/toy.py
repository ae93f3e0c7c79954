"""A language small enough to learn in seconds: a few nouns, then one word that is the style."""

import random
from itertools import combinations

import sentencepiece
from commands import formality, write

NOUNS = "cat dog owl fox bee ant elk yak hen pig eel cow".split()
FOREIGN = dict(zip(NOUNS, "neko inu zuku kitsune hachi ari shika yaku tori buta unagi ushi".split(), strict=True))
ENDINGS = {"casual": "yo", "polite": "please", "royal": "sire"}

SIZE = "--encoder-layers 1 --decoder-layers 1 --encoder-embed-dim 48 --encoder-ffn-embed-dim 64 --dropout 0"
HYBRID = f"--task hybrid_transfer --arch transformer_hybrid --criterion hybrid_transfer {SIZE}"
RECON = f"--task formality_recon --arch transformer_formality_aug {SIZE}"
CNN = "--task style_classification --arch style_cnn --embed-dim 16 --num-filters 8"

# The nouns keep one order, which a tiny model learns far sooner than it learns positions.
_STEMS = [" ".join(nouns) for length in (2, 3, 4) for nouns in combinations(NOUNS, length)]
random.Random(0).shuffle(_STEMS)
STEMS = {"test": _STEMS[:20], "valid": _STEMS[20:30], "train": _STEMS[30:670]}


def sentences(split, style):
    return [f"{stem} {ENDINGS[style]}" for stem in STEMS[split]]


def translations(split):
    return [" ".join(FOREIGN[noun] for noun in stem.split()) for stem in STEMS[split]]


def share_in(style, outputs):
    return sum(set(line.split()) & set(ENDINGS.values()) == {ENDINGS[style]} for line in outputs) / len(outputs)


def share_equal(outputs, wanted):
    return sum(output == line for output, line in zip(outputs, wanted, strict=True)) / len(wanted)


def only(*losses):
    names = ("translation", "classifier", "self-recon", "cycle")
    return " ".join(f"--{name}-weight {int(name in losses)}" for name in names)


def prepare(folder, kinds, *flags, styles=("casual", "polite")):
    """`kinds` are among pairs, labelled and translations. Only the first is given for valid and test."""
    folder.mkdir(exist_ok=True)
    arguments = []
    for split, prefix in (("train", "--"), ("valid", "--valid-"), ("test", "--test-")):
        files = [f"{style}={write(folder / f'{split}.{style}', sentences(split, style))}" for style in styles]
        foreign = write(folder / f"{split}.foreign", translations(split))
        for kind in kinds if split == "train" else kinds[:1]:
            if kind == "translations":
                arguments += [word for file in files for word in (prefix + kind, file, foreign)]
            else:
                arguments += [prefix + kind, *files]
    formality("prepare", "--out", folder / "data", "--subwords", whole_words(folder), *arguments, *flags)
    return folder / "data"


def whole_words(folder):
    """Subwords in which each word is one piece. From so few words, SentencePiece would learn only letters."""
    words = [*NOUNS, *FOREIGN.values(), *ENDINGS.values()]
    numbers = {"bos_id": 0, "pad_id": 1, "eos_id": 2, "unk_id": 3}
    with open(folder / "subwords.model", "wb") as file:
        options = {"model_type": "word", "byte_fallback": True, "vocab_size": 260 + len(words), "minloglevel": 2}
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(words), model_writer=file, **numbers, **options)
    return folder / "subwords.model"


def steps(count):
    return f"--max-update {count} --lr-scheduler polynomial_decay --total-num-update {count} --warmup-updates 10"
