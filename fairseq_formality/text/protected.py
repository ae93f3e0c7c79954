"""Hide the parts of a line that are not its own prose.

`mask` returns a string of the same length, so offsets into it are offsets into the line.
"""

import re
from collections.abc import Iterator

from fairseq_formality.text.edits import Span

NOUN = "X"  # opens a hidden span that acts as a noun in its sentence: code, a URL, a quotation
BLANK = "\v"  # any other hidden character; MeCab skips it like a space
BREAK = "|"  # markup that ends a sentence: a table cell's border, a block-level HTML tag

_URL_ASCII = r"[!#-&*-;=?-Z\\^_a-z~]"
_URL_OTHER = r"[^\x00-\x7f\s。、．，！？｡､「」『』（）【】を]"
# Japanese inside a URL follows a delimiter. A particle there, with no path after it, resumes the sentence.
_URL_WORD = (
    rf"(?<=[/=#?&_.:+-])(?:{_URL_OTHER}{{1,200}}(?=[/=&#?.][\w%]|[/ ])|(?![にでへがはのともだ]|から|より){_URL_OTHER}+)"
)
_BLOCK_TAGS = "p|br|hr|div|li|ul|ol|dl|dt|dd|tr|td|th|table|section|article|button|label|option|caption|figcaption"
_OPAQUE_TAGS = "code|pre|kbd|samp|script|style|q|blockquote|title|h[1-6]"

# Repeats are bounded or anchored, so that time stays linear on a line of unclosed openers.
_MARKUP = re.compile(
    rf"""
    (?P<noun>
        (?<!`)(?P<ticks>`{{1,8}})(?!`).{{1,2000}}?(?<!`)(?P=ticks)(?!`)
      | <(?P<tag>{_OPAQUE_TAGS})\b[^<>]{{0,500}}>.{{0,2000}}?</(?P=tag)>
      | <[a-z]{{2,10}}://[^\s<>]+>
      | (?:(?:https?|ftp|file)://|www\.)(?:{_URL_ASCII}|{_URL_WORD})+
      | (?<![A-Za-z0-9.+_-])[A-Za-z0-9.+_-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+
      | \$?\{{\{{[^{{}}]*\}}\}} | [$%]?\{{[^{{}}]*\}}
      | %(?:\d+\$|\(\w+\))?[-+0\#]?\d{{0,3}}(?:\.\d+)?[sdif@]
      | !\[[^\[\]]*\]\([^()]*\)
    )
    | (?P<break></?(?:{_BLOCK_TAGS})\b[^<>]*>|\\n)
    | (?P<blank>
        <!--.{{0,2000}}?(?:-->|$) | <rt>[^<>]*</rt> | </?[A-Za-z0-9](?:"[^"]{{0,500}}"|[^<>"]){{0,500}}>
      | \]\((?:[^()]|\([^()]*\)){{0,2000}}\) | \]\[[^\[\]]*\] | \[\^[^\[\]]*\] | \[\d+\] | &\#?\w{{1,10}};
      | \*+ | __ | ~~ | [\x00-\x08\x0a-\x1f\u200b\u2060\ufeff\ud800-\udfff]
    )
    """,
    re.VERBOSE | re.DOTALL,
)
_MAY_HOLD_MARKUP = re.compile("[\x00-\x7f\u200b\u2060\ufeff\ud800-\udfff]")

_CLOSER_OF = dict(zip('「『｢“‘〝【《〈"＂', '」』｣”’〟】》〉"＂', strict=True))
_QUOTE_MARK = re.compile(f"[{''.join([*_CLOSER_OF, *_CLOSER_OF.values()])}]")
_SPEECH_OPENERS, _SPEECH_CLOSERS = "「『", "」』"


def mask(line: str, quotations: bool = True) -> str:
    if _MAY_HOLD_MARKUP.search(line):
        line = _MARKUP.sub(_hide, line)
    parts, position = [], 0
    for start, end in _quotations(line) if quotations else ():
        parts += [line[position:start], NOUN.ljust(end - start, BLANK)]
        position = end
    return "".join([*parts, line[position:]])


def _hide(match: re.Match[str]) -> str:
    first = NOUN if match["noun"] else BREAK if match["break"] else BLANK
    return first.ljust(len(match[0]), BLANK)


def _quotations(line: str) -> Iterator[Span]:
    """The outermost quotations. Speech that runs over a line end is quoted up to it, or from it."""
    spans: list[Span] = []
    opened: list[int] = []
    waiting: dict[str, list[int]] = {}  # for each closing mark, the depths that it would close
    for match in _QUOTE_MARK.finditer(line):
        mark, position = match[0], match.start()
        depths = waiting.get(mark)
        if depths:
            depth = depths[-1]
            start = opened[depth]
            while len(opened) > depth:
                waiting[_CLOSER_OF[line[opened.pop()]]].pop()
        elif mark in _CLOSER_OF:
            waiting.setdefault(_CLOSER_OF[mark], []).append(len(opened))
            opened.append(position)
            continue
        elif mark in _SPEECH_CLOSERS:
            start = opened[0] if opened else 0
            opened, waiting = [], {}
        else:
            continue
        while spans and spans[-1][0] >= start:
            spans.pop()
        spans.append((start, position + 1))
    unclosed = next((start for start in opened if line[start] in _SPEECH_OPENERS), len(line))
    yield from (span for span in spans if span[0] < unclosed)
    if unclosed < len(line):
        yield unclosed, len(line)
