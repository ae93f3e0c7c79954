"""The `formality` command. Each subcommand's module has `add_arguments` and `run`."""

import argparse
import importlib
import io
import logging
import os
import sys

from fairseq_formality.errors import FormalityError

COMMANDS = {
    "label": "say whether each line of Japanese is formal, informal or undecided",
    "rewrite": "rewrite text in a style",
    "check": "report sentences that depart from a file's style",
    "prepare": "turn raw text into a data folder for fairseq",
    "collect": "turn fairseq-generate's output into one line for each input line",
    "score": "measure rewrites",
    "embed": "write a vector for each line",
    "probe": "measure how much style a linear classifier finds in a pretrained encoder",
    "export": "write a model folder from checkpoints",
    "unpack": "write checkpoints to fine-tune from a model folder",
}


def main(argv: list[str] | None = None) -> int:
    logging.basicConfig(level=logging.WARNING)  # or importing fairseq would turn on every library's INFO lines
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="formality", description="Label, check and rewrite the formality of text.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if argv[:1] == [name]:  # importing only the command that runs keeps the start fast
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    args = parser.parse_args(argv)
    try:
        status: int = args.run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit would complain
        return 141
    except KeyboardInterrupt:
        return 130
    except (FormalityError, argparse.ArgumentTypeError, OSError) as error:
        named = isinstance(error, OSError) and error.filename is not None
        message = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and named else error
        print(f"formality: error: {message}", file=sys.stderr)
        return 2
    return status
