"""Replacing a user's file so that it is always either the old text or the new."""

import codecs
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from fairseq_formality.errors import FormalityError


def replace_text(path: Path, pieces: Iterable[tuple[str, str]], encoding: str) -> None:
    """`pieces` are the file's whole text, each with what replaces it. A file with no change is not written."""
    target = path.resolve()
    old_encoder, new_encoder = (codecs.getincrementalencoder(encoding)() for _ in range(2))
    changed = False
    with (
        open(target, "r+b") as original,
        tempfile.TemporaryDirectory(prefix=".formality.", dir=target.parent) as scratch,
    ):
        new_path = Path(scratch, "new")
        with open(new_path, "wb") as file:
            for number, (old, new) in enumerate(pieces, 1):
                expected = old_encoder.encode(old)
                if original.read(len(expected)) != expected:
                    raise FormalityError(
                        f"{path}:{number}: writing {encoding} would change bytes that are not being rewritten; "
                        "name the exact encoding, such as utf-16-be, or save the file as UTF-8"
                    )
                try:
                    file.write(new_encoder.encode(new))
                except UnicodeEncodeError:
                    raise FormalityError(f"{path}:{number}: the rewrite cannot be written in {encoding}") from None
                changed = changed or new != old
            file.flush()
            os.fsync(file.fileno())
        original.close()
        if changed:
            shutil.copymode(target, new_path)
            new_path.replace(target)
