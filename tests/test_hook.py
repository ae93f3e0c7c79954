"""Each patch is shown to be needed, by running the same code without it."""

import sys

import pytest
from commands import spawn

import fairseq_formality_hook

LAYER = """
import torch
from fairseq.models.transformer import TransformerConfig
from fairseq.modules.transformer_layer import TransformerEncoderLayerBase
layer = TransformerEncoderLayerBase(TransformerConfig()).eval()
layer.load_state_dict(layer.state_dict())
layer(torch.ones(2, 1, 512), torch.zeros(1, 2, dtype=torch.bool)).sum().backward()
assert all(weight.grad is not None for weight in layer.parameters())
"""
CHECKPOINT = """
import argparse, torch, fairseq.checkpoint_utils
torch.save(argparse.Namespace(a=1), "a.pt")
assert torch.load("a.pt").a == 1
"""
USER_DIR = """
import argparse, fairseq
fairseq.utils.import_user_module(argparse.Namespace(user_dir="fairseq_formality"))
assert "joint_formality" in fairseq.criterions.CRITERION_REGISTRY
"""
HYDRA = "from hydra.core.plugins import Plugins; Plugins.instance()"

# The patch of fairseq.distributed.utils is shown by the test in which two processes resume.
NEEDS = {
    "fairseq.checkpoint_utils": (CHECKPOINT, (3, 10)),
    "fairseq.dataclass.configs": ("import fairseq", (3, 11)),
    "fairseq.models.transformer.transformer_config": ("import fairseq", (3, 11)),
    "fairseq.modules.transformer_layer": (LAYER, (3, 10)),
    "fairseq.utils": (USER_DIR, (3, 10)),
    "hydra.conf": ("import hydra", (3, 11)),
    "hydra.core.plugins": (HYDRA, (3, 12)),
}


def test_everything_works_with_the_patches(tmp_path):
    result = spawn("python", "-c", "\n".join(code for code, _ in NEEDS.values()), cwd=tmp_path)
    assert result.status == 0, result.err


@pytest.mark.parametrize("module", NEEDS)
def test_it_fails_without_its_patch(module, tmp_path):
    code, since = NEEDS[module]
    if sys.version_info < since:
        pytest.skip(f"needed from Python {since}")
    without = f"import fairseq_formality_hook; del fairseq_formality_hook.PATCHES[{module!r}]; print('removed')\n"
    result = spawn("python", "-c", without + code, cwd=tmp_path)
    assert result.out.startswith("removed") and result.status == 1


def test_python_starts_with_the_hook_and_nothing_heavy(tmp_path):
    loaded = set(spawn("python", "-c", "import sys; print(*sys.modules)", cwd=tmp_path).out.split())
    assert "fairseq_formality_hook" in loaded and not loaded & {"fairseq_formality", "torch", "numpy", "dataclasses"}


@pytest.mark.parametrize(("version", "patched"), [("0.12.2", True), ("0.13.0", False)])
def test_other_releases_are_left_alone(tmp_path, version, patched):
    (tmp_path / f"fairseq-{version}.dist-info").mkdir()
    (tmp_path / "fairseq").mkdir()
    (tmp_path / "fairseq" / "utils.py").touch()
    assert bool(fairseq_formality_hook.Finder.find_spec("fairseq.utils", [str(tmp_path / "fairseq")])) == patched
