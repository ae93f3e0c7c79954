"""One self-contained HTML page: the table, accuracy against BLEU, and every line with its edits marked."""

import math
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from html import escape

from fairseq_formality.evaluation.score import Score
from fairseq_formality.text.lines import printable

Results = dict[str, list[Score]]

_WORD = re.compile(r"[A-Za-zÀ-ɏЀ-ӿ0-9']+|.", re.DOTALL)  # a word where the script has spaces, and else a character
_WIDTH, _HEIGHT, _MARGIN = 640, 380, 50
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Style transfer scores</title><style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
table { border-collapse: collapse; width: 100% } th, td { padding: .25rem .6rem; border-bottom: 1px solid #ddd }
th, td { text-align: left; vertical-align: top } .scores :is(td, th):nth-child(n+3) { text-align: right }
.lines { table-layout: fixed } .lines td { white-space: pre-wrap; overflow-wrap: anywhere }
.lines th:first-child { width: 2.5rem }
del { background: #fdd; color: #900 } ins { background: #d6f5d6; color: #050; text-decoration: none }
summary { cursor: pointer; font-weight: 600; padding: .3rem 0 } code { color: #555; overflow-wrap: anywhere }
svg { max-width: 100%; font-size: 12px } line { stroke: #e3e3e3 } circle { fill: #1769aa }
</style><h1>Style transfer scores</h1>"""


def render(
    results: Results, outputs: dict[str, list[str]], sources: Sequence[str] | None, references: Sequence[Sequence[str]]
) -> str:
    parts = [_HEAD, *_table(results), *_plot(results), "<h2>Outputs</h2>"]
    for number, (system, lines) in enumerate(outputs.items(), 1):
        parts.append(f"<details{' open' * (len(outputs) == 1)}><summary>{number}. {_text(system)}</summary>")
        parts += [*_lines(lines, sources, references), "</details>"]
    return "\n".join([*parts, "</html>\n"])


def _text(text: str) -> str:
    return escape(printable(text, limit=None))


def _row(cells: Sequence[object], tag: str = "td") -> str:
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def _table(results: Results) -> Iterator[str]:
    signatures = {score.metric: score.signature for scores in results.values() for score in scores}
    yield '<table class="scores">' + _row(["", "system", *signatures], "th")
    for number, (system, scores) in enumerate(results.items(), 1):
        values = {score.metric: score.printed for score in scores}
        yield _row([number, _text(system), *(values.get(metric, "") for metric in signatures)])
    yield "</table><details><summary>Signatures</summary>"
    yield from (f"<div>{metric}: <code>{_text(signature)}</code></div>" for metric, signature in signatures.items())
    yield "</details>"


def _plot(results: Results) -> Iterator[str]:
    values = [{score.metric: score.value for score in scores} for scores in results.values()]
    points = [
        (number, system, bleu, accuracy)
        for number, (system, each) in enumerate(zip(results, values, strict=True), 1)
        if (bleu := each.get("bleu")) is not None and (accuracy := each.get("accuracy")) is not None
    ]
    if not points:
        return
    low = int(min(point[2] for point in points) // 10) * 10
    high = max(low + 10, math.ceil(round(max(point[2] for point in points), 2) / 10) * 10)
    left, right, top, bottom = _MARGIN, _WIDTH - _MARGIN, 20, _HEIGHT - _MARGIN

    def place(bleu: float, accuracy: float) -> tuple[int, int]:
        return round(left + (right - left) * (bleu - low) / (high - low)), round(
            bottom - (bottom - top) * accuracy / 100
        )

    yield f'<h2>Accuracy against BLEU</h2><svg role="img" width="{_WIDTH}" viewBox="0 0 {_WIDTH} {_HEIGHT}">'
    for tick in range(low, high + 1, 5 if high - low <= 50 else 10):
        x, _ = place(tick, 0)
        yield f'<line x1="{x}" x2="{x}" y1="{top}" y2="{bottom}"/><text x="{x - 6}" y="{bottom + 18}">{tick}</text>'
    for tick in range(0, 101, 20):
        _, y = place(low, tick)
        yield f'<line x1="{left}" x2="{right}" y1="{y}" y2="{y}"/><text x="{left - 26}" y="{y + 4}">{tick}</text>'
    yield f'<text x="{_WIDTH // 2 - 15}" y="{_HEIGHT - 10}">BLEU</text>'
    yield f'<text transform="translate(12 {_HEIGHT // 2 + 20}) rotate(-90)">accuracy (%)</text>'
    for number, system, bleu, accuracy in points:
        x, y = place(bleu, accuracy)
        yield f'<circle cx="{x}" cy="{y}" r="5"><title>{_text(system)}</title></circle>'
        yield f'<text x="{x + 7}" y="{y + 4}">{number}</text>'
    yield "</svg>"


def _lines(outputs: list[str], sources: Sequence[str] | None, references: Sequence[Sequence[str]]) -> Iterator[str]:
    heads = ["", *["source"] * (sources is not None), "output", *["reference"] * bool(references)]
    yield '<table class="lines">' + _row(heads, "th")
    for index, output in enumerate(outputs):
        source = output if sources is None else sources[index]
        old, new = _marked(source, output)
        cells = [new] if sources is None else [old, new]
        if references:
            cells.append("<br>".join(_marked(source, reference[index])[1] for reference in references))
        yield _row([index + 1, *cells])
    yield "</table>"


def _marked(old: str, new: str) -> tuple[str, str]:
    """`old` with what was removed marked, and `new` with what was added."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    shown = ["", ""]
    for operation, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        for side, (tag, words) in enumerate((("del", before[start:end]), ("ins", after[new_start:new_end]))):
            text = _text("".join(words))
            shown[side] += f"<{tag}>{text}</{tag}>" if text and operation != "equal" else text
    return shown[0], shown[1]
