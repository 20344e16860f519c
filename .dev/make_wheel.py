"""Hooks for hatchling: the wheel is the Python package, with an installed copy of the programs inside it.

The package only starts those programs, so it links against no Python, and one wheel serves every version.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

# environment.yml builds against this version of the C library.
TAG = "py3-none-manylinux_2_28_x86_64"


class Metadata(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        root = Path(self.root)
        metadata["version"] = re.findall(r"project\(Warploom VERSION (\S+)", (root / "CMakeLists.txt").read_text())[0]
        metadata["dependencies"] = [
            "numpy>=1.23",
            *re.findall(r"- (nvidia-\S+)", (root / "environment.yml").read_text()),
        ]


class Programs(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # pip's isolation would hide pip itself from ./dev, which fetches its tools with it.
        plain = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        subprocess.run([root / "dev", "build"], env=plain, check=True)
        if version == "editable":  # the package then finds the build folder
            return
        self.copy = tempfile.TemporaryDirectory()
        install = [".env/tools/bin/cmake", "--install", "build", "--strip", "--prefix", self.copy.name]
        subprocess.run(install, cwd=root, check=True, stdout=subprocess.DEVNULL)
        build_data["force_include"][self.copy.name] = "warploom/engine"
        build_data.update(tag=TAG, pure_python=False)
