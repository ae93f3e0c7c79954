"""Models from a hub or a folder, through the optional `transformers`."""

import importlib
from typing import Any

from fairseq_formality.errors import FormalityError


def load_pretrained(auto_class: str, name: str) -> tuple[Any, Any]:
    """A tokenizer and a frozen model, by hub name or folder. No code that comes with them is run."""
    try:
        transformers = importlib.import_module("transformers")
    except ImportError:
        raise FormalityError(
            'pretrained models need transformers; in the checkout, pip install ".[pretrained]"'
        ) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = getattr(transformers, auto_class).from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise FormalityError(
            f"cannot load the model {name}; name another, or a folder that holds it ({cause})"
        ) from None
    return tokenizer, model.requires_grad_(False).eval()
