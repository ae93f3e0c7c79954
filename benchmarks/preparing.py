"""`formality prepare` against SentencePiece and fairseq-preprocess, with two workers each."""

from measure import report, run, stock_prepare, write

from fairseq_formality.text.lines import read_texts


def ours(prefix: str) -> float:
    files = f"formal={prefix}.formal informal={prefix}.informal"
    return run(f"formality prepare --out {prefix}.data --subwords shipped --workers 2 --pairs {files}").seconds


for style in ("formal", "informal"):
    write(f"tenth.{style}", read_texts(f"pairs.{style}")[::10])
pairs, seconds = len(read_texts("pairs.formal")), ours("pairs")
report("prepare", pairs / seconds, pairs / stock_prepare("pairs", "pairs.stock"), "pairs a second")
report("prepare_time_10x", seconds, ours("tenth"), "seconds")
