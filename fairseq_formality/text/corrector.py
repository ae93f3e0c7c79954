"""Grammar correction after decoding (transfer paper, §4.3), by any program that reads and writes lines."""

import shlex
import shutil
import subprocess
from collections.abc import Sequence

from fairseq_formality.errors import FormalityError
from fairseq_formality.text.lines import split_lines


class Corrector:
    def __init__(self, command: str) -> None:
        """`command` is split into words as a shell would split it, but no shell runs it."""
        try:
            self.words = shlex.split(command)
        except ValueError as error:
            raise FormalityError(f"cannot read --gec-command: {error}") from None
        if not self.words or not shutil.which(self.words[0]):
            raise FormalityError(f"--gec-command: no such program: {''.join(self.words[:1])!r}")

    def __call__(self, lines: Sequence[str]) -> list[str]:
        """The program gets every line that is not blank, in UTF-8."""
        given = [line for line in lines if line.strip()]
        try:
            text = "".join(line + "\n" for line in given).encode()
            output = subprocess.run(self.words, input=text, stdout=subprocess.PIPE, check=True).stdout.decode()
        except subprocess.CalledProcessError as error:
            raise self._failure(f"ended with status {error.returncode}") from None
        except (OSError, UnicodeError) as error:
            raise self._failure(f"failed ({error})") from None
        written = [line.text for line in split_lines(output)]
        if len(written) != len(given):
            raise self._failure(f"read {len(given):,} lines but wrote {len(written):,}")
        corrected = iter(written)
        return [next(corrected) if line.strip() else line for line in lines]

    def _failure(self, cause: str) -> FormalityError:
        return FormalityError(f"--gec-command {self.words[0]} {cause}; the output was left uncorrected")
