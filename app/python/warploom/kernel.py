"""A compiled kernel, and its launch on arrays. Each launch is written as a scenario, and run as any other."""

import dataclasses
import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import engine
from .arguments import Parameter, as_toml, passed
from .errors import CompileError
from .results import Result, read_outputs

Sizes = int | Sequence[int]


def _sizes(sizes: Sizes) -> list[int]:
    return [int(size) for size in sizes] if isinstance(sizes, Sequence) else [int(sizes)]


@dataclasses.dataclass(frozen=True)
class _Source:
    keys: Mapping[str, object]  # of a scenario
    text: str | None  # None for a file of the user's

    def write_scenario(self, folder: Path, launch: Mapping[str, object]) -> Path:
        if self.text is not None:
            (folder / str(self.keys["source"])).write_text(self.text, encoding="utf-8")
        keys = {"format": 2, **self.keys, **launch}
        path = folder / "launch.toml"
        path.write_text("".join(f"{key} = {as_toml(it)}\n" for key, it in keys.items() if it), encoding="utf-8")
        return path


class Kernel:
    """What `compile` returns."""

    def __init__(self, source: _Source, model: str | None) -> None:
        self._source = source
        self._model = model
        with tempfile.TemporaryDirectory() as folder:
            scenario = source.write_scenario(Path(folder), {"grid": [1]})
            words = ("compile", scenario.name, *engine.flags({"model": model}))
            facts = json.loads(engine.ask(*words, folder=folder, failure=CompileError))
        self.name: str = facts["kernel"]
        self.parameters = [Parameter(**it) for it in facts["parameters"]]
        self.is_of_tiles: bool = facts["is_of_tiles"]
        self.registers_per_thread: int | None = facts["registers_per_thread"]
        self.ptx: str | None = facts["ptx"]
        self.warnings: str = facts["log"]

    def launch(
        self,
        grid: Sizes,
        block: Sizes,
        *arguments: Any,
        shared_bytes: int = 0,
        cluster: Sizes | None = None,
        **options: object,
    ) -> Result:
        """Runs it on copies of the arrays, which are then in the result's `outputs`. A tile kernel's block is 1.

        The options are those of `warploom run`, such as `model="t4"`, `timing="off"` or `gpu=True`.
        """
        if len(arguments) != len(self.parameters):
            names = ", ".join(it.name for it in self.parameters)
            raise TypeError(f"{self.name}({names}) takes {len(self.parameters)} arguments, not {len(arguments)}")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            launch = {
                "grid": _sizes(grid),
                "block": _sizes(block),
                "cluster": cluster and _sizes(cluster),
                "shared_bytes": shared_bytes,
                "args": passed(self.parameters, arguments, folder),
            }
            scenario = self._source.write_scenario(folder, launch)
            flags = engine.flags({"model": self._model, **options, "outputs": folder / "outputs"})
            result = Result(scenario.name, flags, folder)
            result.outputs = read_outputs(folder / "outputs", result.json)
        return result

    def __repr__(self) -> str:
        return f"<kernel {self.name}({', '.join(it.name for it in self.parameters)})>"


def compile(
    source: str | os.PathLike[str],
    kernel: str | None = None,
    *,
    defines: Mapping[str, float] | None = None,
    max_registers: int | None = None,
    model: str | None = None,
) -> Kernel:
    """Compiles CUDA C++, Tile C++ or PTX, as text or a Path. `kernel` chooses one of several, or a template."""
    text = source if isinstance(source, str) else None
    is_ptx = text is not None and "\n.target " in text and "__global__" not in text
    file = os.path.abspath(source) if text is None else "kernel.ptx" if is_ptx else "kernel.cu"
    keys = {"source": file, "kernel": kernel, "defines": defines, "max_registers": max_registers}
    return Kernel(_Source(keys, text), model)
