"""Runs stock fairseq 0.12.2 on current Python and torch, without touching its files.

`import fairseq` fails before `--user-dir` is read, so a .pth file calls `install` whenever Python starts.
This module therefore imports nothing until one of the patched modules is imported.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # importing typing would slow every Python start
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

    Execute = Callable[[ModuleType], None]

PACKAGE = "fairseq_formality"


def _allow_mutable_defaults(execute: Execute, module: Any) -> None:
    """Python 3.11 rejects unhashable dataclass defaults, so make this module's dataclasses hashable."""
    import dataclasses

    real = dataclasses.dataclass

    def dataclass(cls: Any = None, **options: Any) -> Any:
        if cls is None:
            return lambda decorated: dataclass(decorated, **options)
        cls = real(cls, **options)
        if cls.__module__ == module.__name__ and cls.__hash__ is None:
            cls.__hash__ = object.__hash__
        return cls

    dataclasses.dataclass = dataclass
    try:
        execute(module)
    finally:
        dataclasses.dataclass = real


def _allow_checkpoint_types(execute: Execute, module: Any) -> None:
    """torch loads with weights_only=True. Keep that, and allow the inert types that checkpoints hold."""
    execute(module)
    import argparse

    import numpy as np
    import torch

    arrays: list[Any] = [np.ndarray, np.dtype, np.empty(0).__reduce__()[0], np.int64(0).__reduce__()[0]]
    dtypes = [type(np.dtype(name)) for name in ("int32", "int64", "float32", "float64")]
    torch.serialization.add_safe_globals([argparse.Namespace, *arrays, *dtypes])


def _drop_fused_encoder_layer(execute: Execute, module: Any) -> None:
    """Each encoder layer keeps an untrained second copy of itself, for a fused kernel that torch now rejects."""
    execute(module)
    import torch

    layer = module.TransformerEncoderLayerBase
    copies = [f"{part}_{kind}" for part in ("in_proj", "out_proj", "fc1", "fc2") for kind in ("weight", "bias")]
    stock_init = layer.__init__

    def init(self: Any, *args: Any, **kwargs: Any) -> None:
        stock_init(self, *args, **kwargs)
        self.can_use_fastpath = False
        for name in copies:
            delattr(self, name)

    def load(self: Any, state: dict[str, Any], prefix: str, *args: Any) -> None:
        for name in copies:
            state.pop(prefix + name, None)
        torch.nn.Module._load_from_state_dict(self, state, prefix, *args)

    layer.__init__, layer._load_from_state_dict = init, load


def _broadcast_without_torch_load(execute: Execute, module: Any) -> None:
    """Resuming on several ranks sends rank 0's config through torch.load, which refuses it."""
    execute(module)

    def broadcast(value: Any, src_rank: int, group: Any, dist_device: Any) -> Any:
        box = [value]
        module.dist.broadcast_object_list(box, src=src_rank, group=group, device=dist_device)
        return box[0]

    module._broadcast_object_slow = broadcast


def _find_installed_user_dir(execute: Execute, module: Any) -> None:
    """`--user-dir fairseq_formality`, by name or by path, means the installed package."""
    execute(module)
    stock = module.import_user_module

    def import_user_module(args: Any) -> None:
        if os.path.basename(os.path.normpath(getattr(args, "user_dir", None) or ".")) == PACKAGE:
            __import__(f"{PACKAGE}.plugin")
        else:
            stock(args)

    module.import_user_module = import_user_module


def _restore_find_module(execute: Execute, module: Any) -> None:
    """Python 3.12 removed `find_module`, with which hydra 1.0 scans its plugins."""
    execute(module)
    from types import SimpleNamespace

    walk = module.pkgutil.walk_packages
    loader = SimpleNamespace(load_module=module.importlib.import_module)
    finder = SimpleNamespace(find_module=lambda name: loader)

    def walk_packages(*args: Any, **kwargs: Any) -> Any:
        return ((finder, name, is_package) for _, name, is_package in walk(*args, **kwargs))

    module.pkgutil = SimpleNamespace(walk_packages=walk_packages)


PATCHES = {
    "fairseq.checkpoint_utils": _allow_checkpoint_types,
    "fairseq.dataclass.configs": _allow_mutable_defaults,
    "fairseq.distributed.utils": _broadcast_without_torch_load,
    "fairseq.models.transformer.transformer_config": _allow_mutable_defaults,
    "fairseq.modules.transformer_layer": _drop_fused_encoder_layer,
    "fairseq.utils": _find_installed_user_dir,
    "hydra.conf": _allow_mutable_defaults,
    "hydra.core.plugins": _restore_find_module,
}
_PATCHED_RELEASES = {"fairseq": "fairseq-0.12.2.*-info", "hydra": "hydra_core-1.0.*-info"}


def _is_patched_release(name: str, origin: str) -> bool:
    """Whether the module's file lies beside the metadata of a release that the patches were written for."""
    from pathlib import Path

    package = name.partition(".")[0]
    site = next(folder for folder in Path(origin).parents if folder.name == package).parent
    return any(site.glob(_PATCHED_RELEASES[package]))


class Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if sys.meta_path[0] is not Finder:  # pytest puts its own finder first, and with it would load hydra unpatched
            sys.meta_path[:] = [Finder, *(finder for finder in sys.meta_path if finder is not Finder)]
        if name not in PATCHES:
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name, path, target)
        if spec is None or spec.origin is None or not _is_patched_release(name, spec.origin):
            return None
        execute = spec.loader.exec_module
        spec.loader.exec_module = lambda module: PATCHES[name](execute, module)
        return spec


def install() -> None:
    if Finder not in sys.meta_path:
        sys.meta_path.insert(0, Finder)
