"""A corrector for --gec-command: a text-to-text model, given by name, that reads and writes lines."""

import argparse
import re
import sys
from difflib import SequenceMatcher

import torch
from tqdm import tqdm

from fairseq_formality.errors import FormalityError
from fairseq_formality.pretrained import load_pretrained
from fairseq_formality.text.lines import STDIN, read_texts

BATCH = 32

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default="google/flan-t5-base", help="a hub name or folder (default: %(default)s)")
parser.add_argument("--prompt", default="Fix the grammar: ", help="put before each line (default: %(default)r)")
parser.add_argument("--tokenized", action="store_true", help="write punctuation apart from words")
parser.add_argument("--split-clitics", action="store_true", help='write "do n\'t" and "it \'s", as in JFLEG')
parser.add_argument(
    "--min-similarity", type=float, default=0.7, help="keep a line that would change more than this allows"
)
args = parser.parse_args()
try:
    lines = read_texts(STDIN)
    tokenizer, model = load_pretrained("AutoModelForSeq2SeqLM", args.model)
except FormalityError as error:
    parser.error(str(error))

order = sorted(range(len(lines)), key=lambda index: len(lines[index]))
for start in tqdm(range(0, len(order), BATCH), desc="correcting", disable=None, leave=False):
    batch = order[start : start + BATCH]
    inputs = tokenizer([args.prompt + lines[index] for index in batch], return_tensors="pt", padding=True)
    with torch.no_grad():
        outputs = model.generate(**inputs, max_new_tokens=inputs["input_ids"].size(1) + 8, do_sample=False)
    for index, text in zip(batch, tokenizer.batch_decode(outputs, skip_special_tokens=True), strict=True):
        if args.split_clitics:
            text = re.sub(r"(?<=\w)(n't|'(?:s|m|re|ve|ll|d))\b", r" \g<0> ", text)
        if args.tokenized:
            text = re.sub(r"[.,](?!\d)|[;:!?()\"]", r" \g<0> ", text)
        text = " ".join(text.split())
        # An instruction-tuned model sometimes answers or shortens a line instead of correcting it.
        if SequenceMatcher(None, lines[index].lower(), text.lower(), autojunk=False).ratio() >= args.min_similarity:
            lines[index] = text
sys.stdout.buffer.write("".join(line + "\n" for line in lines).encode())
