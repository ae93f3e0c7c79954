"""bf16 training on CPUs where it pays. fairseq's own `--bf16` means a TPU."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import torch
from fairseq.dataclass import ChoiceEnum

CPU_BF16_CHOICES = ChoiceEnum(["auto", "on", "off"])


@cache
def bf16_is_faster() -> bool:
    """True with Intel's AMX or AMD's AVX-512 BF16. Intel runs the latter at half the speed of fp32."""
    cpuinfo = Path("/proc/cpuinfo")
    is_amd = cpuinfo.exists() and "AuthenticAMD" in cpuinfo.read_text()
    return bool(torch.cpu._is_amx_tile_supported() or (is_amd and torch.cpu._is_avx512_bf16_supported()))


def with_cpu_autocast(criterion: Callable[..., Any], choice: str) -> Callable[..., Any]:
    """The criterion, with its forward pass in bf16 if `--cpu-bf16` asks for that and the model is on a CPU."""
    wanted = choice == "on" or (choice == "auto" and bf16_is_faster())

    def forward(model: torch.nn.Module, sample: dict[str, Any]) -> Any:
        weight = next(model.parameters())
        with torch.autocast("cpu", torch.bfloat16, enabled=wanted and weight.is_cpu and weight.dtype == torch.float32):
            return criterion(model, sample)

    return forward
