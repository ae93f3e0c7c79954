"""Label, check and rewrite the formality of text. `fairseq_formality.plugin` is the fairseq side."""

from fairseq_formality.api import embed, label, rewrite
from fairseq_formality.errors import FormalityError
from fairseq_formality.rewriting.result import Rewrite
from fairseq_formality.rewriting.rewriter import Rewriter
from fairseq_formality.text.edits import Edit

__all__ = ["Edit", "FormalityError", "Rewrite", "Rewriter", "embed", "label", "rewrite"]
