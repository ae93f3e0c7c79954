"""Ships the .pth file that loads the import hook. The metadata is in pyproject.toml."""

import os

from setuptools import setup
from setuptools.command.build_py import build_py

HOOK = "fairseq_formality_hook.pth"


class BuildWithHook(build_py):
    def run(self) -> None:
        super().run()
        # An editable install copies nothing from build_lib, so the file goes straight into its wheel.
        folder = self.get_finalized_command("install").install_lib if self.editable_mode else self.build_lib
        self.mkpath(folder)
        self.copy_file(HOOK, os.path.join(folder, HOOK))


setup(cmdclass={"build_py": BuildWithHook})
