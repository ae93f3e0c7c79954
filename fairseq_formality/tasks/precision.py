"""Speed on a CPU: bf16 where it pays. fairseq's own `--bf16` means a TPU."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import torch
from fairseq.dataclass import ChoiceEnum
from torch.nn.attention import SDPBackend, sdpa_kernel

CPU_BF16_CHOICES = ChoiceEnum(["auto", "on", "off"])


@cache
def bf16_is_faster() -> bool:
    """True with Intel's AMX or AMD's AVX-512 BF16. Intel runs the latter at half the speed of fp32."""
    cpuinfo = Path("/proc/cpuinfo")
    is_amd = cpuinfo.exists() and "AuthenticAMD" in cpuinfo.read_text()
    return bool(torch.cpu._is_amx_tile_supported() or (is_amd and torch.cpu._is_avx512_bf16_supported()))


def tune_cpu() -> None:
    """Call before any work."""
    # Sharp softmaxes give denormal numbers, on which a CPU is many times slower. Later threads inherit this.
    torch.set_flush_denormal(True)
    # oneDNN compiles a bf16 kernel for each shape, and batches of sentences have more shapes than it keeps by default.
    for cache_size in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache_size, "16384")


@contextmanager
def cpu_bf16(model: torch.nn.Module, wanted: bool) -> Iterator[None]:
    """Autocast, if it is wanted and the model is an fp32 one on a CPU."""
    weight = next(model.parameters())
    if wanted and weight.is_cpu and weight.dtype == torch.float32:
        # On sentences, the fused attention's bf16 backward pass is several times slower than plain products.
        with torch.autocast("cpu", torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            yield
    else:
        yield
