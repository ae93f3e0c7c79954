"""The commands, run inside the test process: importing fairseq takes seconds."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from fairseq_formality.cli import main

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.split("\n")[:-1]


def formality(*arguments, status=0):
    out, err = io.StringIO(newline=""), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    assert code == status, err.getvalue()
    return Result(code, out.getvalue(), err.getvalue())


def refusal(*arguments):
    return formality(*arguments, status=2).err


def spawn(program, *arguments, stdin="", **options):
    command = [BIN / program, *map(str, arguments)]
    done = subprocess.run(command, input=stdin.encode(), capture_output=True, timeout=300, **options)
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


def write(path, lines):
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def words(*parts):
    """Strings are split at spaces, and paths are not."""
    return [word for part in parts for word in (part.split() if isinstance(part, str) else [str(part)])]


def training_words(data, save_dir, *flags):
    common = "--user-dir fairseq_formality --cpu --optimizer adam --lr 5e-3 --batch-size 32 --num-workers 0"
    quiet = "--no-epoch-checkpoints --save-interval 1000 --disable-validation --log-format json --log-interval 1000"
    return words(data, common, quiet, "--save-dir", save_dir, *flags)


def training_config(data, save_dir, *flags):
    from fairseq import options
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf

    args = options.parse_args_and_arch(options.get_training_parser(), training_words(data, save_dir, *flags))
    return convert_namespace_to_omegaconf(args)


def train(data, save_dir, *flags):
    from fairseq_cli.train import main

    main(training_config(data, save_dir, "--cpu-bf16 off" * ("style_cnn" not in words(*flags)), *flags))
    return save_dir / "checkpoint_last.pt"


def set_up(data, *flags, checkpoint=None):
    """The task, model, criterion and one batch of a training run, to look at before any update."""
    import torch
    from fairseq import checkpoint_utils, tasks

    cfg = training_config(data, Path("unused"), *flags)
    torch.manual_seed(1)
    task = tasks.setup_task(cfg.task)
    model = task.build_model(cfg.model)
    criterion = task.build_criterion(cfg.criterion)
    if checkpoint:
        model.load_state_dict(checkpoint_utils.load_checkpoint_to_cpu(str(checkpoint))["model"])
    task.load_dataset("train")
    dataset = task.dataset("train")
    return task, model, criterion, dataset.collater(list(range(0, len(dataset), len(dataset) // 16)))


def generate_log(data, checkpoint, *flags):
    from fairseq import options
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf
    from fairseq_cli.generate import _main

    given = words(data, "--user-dir fairseq_formality --cpu --max-len-b 30 --batch-size 64 --num-workers 0", *flags)
    given += ["--path", str(checkpoint)] + ["--task", "hybrid_transfer"] * ("--task" not in given)
    log = io.StringIO()
    _main(convert_namespace_to_omegaconf(options.parse_args_and_arch(options.get_generation_parser(), given)), log)
    return log.getvalue()


def hypotheses(log):
    """The best output for each sentence's number."""
    best = {}
    for name, _, text in (line.split("\t", 2) for line in log.split("\n") if line.startswith("D-")):
        best.setdefault(int(name[2:]), text)
    return dict(sorted(best.items()))


def generate(data, checkpoint, *flags):
    return list(hypotheses(generate_log(data, checkpoint, *flags)).values())


def weights(checkpoint):
    from fairseq import checkpoint_utils

    saved = checkpoint_utils.load_checkpoint_to_cpu(str(checkpoint))["model"]
    return {name: value for name, value in saved.items() if "_float_tensor" not in name}  # that one is uninitialised
