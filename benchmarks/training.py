"""Our training against stock fairseq's, in fp32, on the same Transformer and the same pairs."""

import json
import re

from measure import note, report, run, stock_prepare, write

from fairseq_formality.tasks.precision import bf16_is_faster
from fairseq_formality.text.lines import read_texts

PAIRS, BATCH = 1920, 64
COMMON = (
    "--optimizer adam --lr 1e-5 --no-save --disable-validation --num-workers 0 --required-batch-size-multiple 1 "
    "--log-format json --max-epoch 2"
)
STOCK = (
    "small.stock --valid-subset train --arch transformer --share-all-embeddings --encoder-layers 2 --decoder-layers 2 "
    "--encoder-embed-dim 256 --encoder-ffn-embed-dim 1024 --encoder-attention-heads 4 --decoder-attention-heads 4 "
    "--encoder-normalize-before --decoder-normalize-before"
)
OURS = (  # from the shipped weights, so that rollouts have the length of real sentences
    "small.data --user-dir fairseq_formality --task hybrid_transfer --arch transformer_hybrid "
    "--criterion hybrid_transfer --finetune-from-model shipped/model.pt --style-classifier shipped/classifier.pt"
)


def second_epoch(flags: str) -> tuple[float, float]:
    """Target tokens and updates a second."""
    stats = json.loads(re.findall(r"\| train \| (.*)", run(f"fairseq-train {flags} {COMMON}").log)[-1])
    tokens = float(stats["train_wps"])
    return tokens, tokens / float(stats["train_wpb"])


pairs = list(dict.fromkeys(zip(read_texts("pairs.formal"), read_texts("pairs.informal"), strict=True)))
for side, style in enumerate(("formal", "informal")):
    write(f"small.{style}", (pair[side] for pair in pairs[:PAIRS]))
    write(f"half.{style}", (pair[side] for pair in pairs[side:PAIRS:2]))
    write(f"held.{style}", [pairs[-1][side]])
files = "formal={0}.formal informal={0}.informal".format
inputs = f"--pairs {files('small')} --labelled {files('half')} --valid-pairs {files('held')}"
run(f"formality prepare --out small.data --subwords shipped {inputs}")
stock_prepare("small", "small.stock")

note(f"bf16 is {'on' if bf16_is_faster() else 'off'} on this CPU")
stock_tokens, stock_updates = second_epoch(f"{STOCK} --batch-size {BATCH}")
pairs_only = "--classifier-weight 0 --self-recon-weight 0 --cycle-weight 0"
# We train each pair in both directions, so half as many pairs make a batch of the same size.
tokens, _ = second_epoch(f"{OURS} {pairs_only} --batch-size {BATCH // 2}")
report("train_translation", tokens, stock_tokens, "tokens a second")
report("train_hybrid", second_epoch(f"{OURS} --batch-size {BATCH}")[1], stock_updates, "updates a second")
