"""Importing this module registers every task, model and criterion with fairseq. `--user-dir` does so."""

import os
import sys
from types import TracebackType

from fairseq_formality.criterions import classifier_guided, joint_formality  # noqa: F401
from fairseq_formality.criterions import hybrid_transfer as _hybrid_criterion  # noqa: F401
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.style_cnn import StyleCNN  # noqa: F401
from fairseq_formality.models.transformer import StyleTransformer  # noqa: F401
from fairseq_formality.tasks import formality_recon, hybrid_transfer, style_classification  # noqa: F401

_previous_hook = sys.excepthook
_IN_A_COMMAND = os.path.basename(sys.argv[0]).startswith("fairseq-")  # a user's script keeps its tracebacks


def _report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    """fairseq's commands catch nothing, and a user's mistake needs no traceback."""
    cause = error if isinstance(error, FormalityError) else error.__context__
    if isinstance(cause, FormalityError):
        print(f"formality: error: {cause}", file=sys.stderr)
    elif not (issubclass(kind, (KeyboardInterrupt, BrokenPipeError)) and _IN_A_COMMAND):
        _previous_hook(kind, error, traceback)


sys.excepthook = _report
