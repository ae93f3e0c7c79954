"""The shipped model's fast paths against fairseq's plain beam search, in speed and in quality."""

import re
import time
from pathlib import Path

import ctranslate2
from measure import note, report, run, write

from fairseq_formality import Rewriter
from fairseq_formality.cli.judges import by_rule
from fairseq_formality.evaluation.accuracy import style_accuracy
from fairseq_formality.evaluation.overlap import Overlap
from fairseq_formality.rewriting.model_folder import ModelFolder
from fairseq_formality.rewriting.translator import Translator, converted
from fairseq_formality.text.lines import read_texts

SENTENCES = 3000
UNIT = "sentences a second"
FILTER = "--style-classifier shipped/classifier.pt --filter-nbest --greedy-first"


def generate(flags: str) -> tuple[float, list[str]]:
    """Sentences a second by fairseq's own timer, which leaves out loading, and the outputs."""
    common = "--user-dir fairseq_formality --task hybrid_transfer --path shipped/model.pt --target-style formal"
    log = run(f"fairseq-generate plain.data {common} --max-tokens 1500 --max-len-a 1.5 --max-len-b 10 {flags}").log
    outputs = {int(number): text for number, text in re.findall(r"^D-(\d+)\t.*?\t(.*)", log, re.MULTILINE)}
    return float(re.findall(r"\(([\d.]+) sentences/s", log)[0]), [outputs[number] for number in sorted(outputs)]


everything = read_texts("pairs.informal")
plain = everything[:SENTENCES]
write("plain", plain)
write("plain10", everything[: 10 * SENTENCES])
run("formality prepare --out plain.data --subwords shipped --styles formal informal --test-labelled informal=plain")
stock, _ = generate("--beam 5")
report("generate", generate(f"--beam 5 {FILTER}")[0], stock, UNIT)

folder = ModelFolder.open()
model = ctranslate2.Translator(str(converted(folder, 0, "fp32")), compute_type="int8")
once, tenfold = (run(f"formality rewrite --engine model --to formal {file}") for file in ("plain", "plain10"))
report("rewrite", SENTENCES / once.seconds, stock, UNIT)

start = time.perf_counter()
sources = folder.subwords.encode(plain)
tagged = [[str(token) for token in (len(folder.subwords), *source)] for source in sources]
model.translate_batch(tagged, beam_size=1, max_batch_size=64)
report("plain_ctranslate2", SENTENCES / (time.perf_counter() - start), stock, UNIT)
report("rewrite_time_10x", tenfold.seconds, once.seconds, "seconds")
report("rewrite_memory_10x", tenfold.megabytes, once.megabytes, "MB")

exported = [folder.subwords.decode(nbest[0]) for nbest in Translator(folder, 1, "fp32", False).search(sources, 0, 1)]
same = sum(ours == theirs for ours, theirs in zip(exported, generate("--beam 1")[1], strict=True))
note(f"the fp32 export prints fairseq's greedy output for {same:,} of {SENTENCES:,} sentences")
fast, slow = Rewriter(engine="model"), Rewriter(engine="model", precision="fp32", greedy_first=False)
for style, other in (("formal", "informal"), ("informal", "formal")):
    source, reference = (read_texts(Path(f"text/test.{name}")) for name in (other, style))
    for name, rewriter in (("int8, greedy first", fast), ("fp32, filtered beam", slow)):
        outputs = rewriter.rewrite(source, style)
        bleu = Overlap([reference], "ja-mecab").scores(outputs)[0]
        accuracy = style_accuracy(outputs, source, [style] * len(source), by_rule("any"))
        note(f"CoCoA-MT to {style}, {name}: BLEU {bleu.printed}, accuracy {accuracy.printed}")
