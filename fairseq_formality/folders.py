"""Files and versioned folders that appear whole or not at all."""

import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from fairseq_formality.errors import FormalityError

Folder = TypeVar("Folder")


class FolderFormat(NamedTuple):
    name: str
    manifest: str
    version: int
    made_by: str

    def load(self, kind: Callable[..., Folder], folder: Path) -> Folder:
        """`kind(folder, **manifest)`, for a dataclass whose other fields are the manifest's."""
        file = folder / self.manifest
        if not file.is_file():
            raise FormalityError(f"{folder} is not a {self.name}: it has no {self.manifest}; {self.made_by} makes one")
        try:
            manifest = json.loads(file.read_text(encoding="utf-8-sig"))
            version = int(manifest.pop("format_version"))
            if version <= self.version:
                return kind(folder, **manifest)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise FormalityError(f"{file} is damaged; make the folder again with {self.made_by}") from None
        raise FormalityError(
            f"{folder} is a {self.name} of format version {version}, but this release reads up to "
            f"version {self.version}; upgrade fairseq-formality"
        )

    def save(self, described: Any) -> None:
        manifest = asdict(described)
        folder = manifest.pop("path")
        text = json.dumps({"format_version": self.version, **manifest}, ensure_ascii=False, indent=2)
        (folder / self.manifest).write_text(text + "\n", encoding="utf-8")


@contextmanager
def new_folder(path: Path, marker: str, own_files: str, overwrite: bool = False) -> Iterator[Path]:
    """A scratch folder that becomes `path` if the block ends well.

    `overwrite` replaces only an earlier folder of the same kind, known by its `marker` file, and in it
    only the files whose names match `own_files`.
    """
    path = path.resolve()
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        if not (path / marker).is_file():
            raise FormalityError(f"{path} exists and holds other files; choose another --out")
        if not overwrite:
            raise FormalityError(f"{path} exists; pass --overwrite to replace it")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", suffix=".partial", dir=path.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        yield new
        if path.exists():
            _keep_strangers(path, new, own_files)
            path.rename(old)
        new.rename(path)


@contextmanager
def new_file(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """A scratch file that becomes `path` if the block ends well."""
    if path.is_dir() or (path.exists() and not overwrite):
        raise FormalityError(
            f"{path} exists; " + ("name a file" if path.is_dir() else "pass --overwrite to replace it")
        )
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", suffix=".partial", dir=path.parent) as scratch:
        yield Path(scratch, "new")
        Path(scratch, "new").replace(path)


def _keep_strangers(old: Path, new: Path, own_files: str) -> None:
    """Carry over what the user added to the folder being replaced, such as checkpoints or notes."""
    for entry in old.iterdir():
        if not re.fullmatch(own_files, entry.name) and not (new / entry.name).exists():
            shutil.move(entry, new / entry.name)
