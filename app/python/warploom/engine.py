"""Finds and runs the `warploom` program. It is a child process, so nothing that a kernel does can reach Python."""

import importlib.util
import os
import secrets
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from .errors import Error, GpuError

_PACKAGE = Path(__file__).resolve().parent
_HAS_A_FINDING, _NO_GPU = 1, 3  # exit statuses

Word = str | os.PathLike[str]


def program() -> Path:
    """A wheel carries its own, and a checkout has one in its build folder."""
    is_installed = (_PACKAGE / "engine").exists()
    path = (_PACKAGE / "engine" if is_installed else _PACKAGE.parents[2] / "build") / "bin" / "warploom"
    if not path.exists():
        raise Error(f"{path} is missing. In a checkout, run ./dev build")
    return path


def environment() -> dict[str, str]:
    """Scripts run in this Python, and the compilers that pip put beside this package come before any others."""
    variables = {**os.environ, "WARPLOOM_PYTHON": sys.executable}
    nvidia = importlib.util.find_spec("nvidia")
    for folder in (nvidia.submodule_search_locations or ()) if nvidia else ():
        if Path(folder, "cu13/bin/ptxas").exists():
            variables.setdefault("WARPLOOM_CUDA", folder)
    return variables


def become(*words: Word) -> NoReturn:
    os.execve(program(), [program(), *words], environment())


def attempt(*words: Word, folder: Word | None = None) -> subprocess.CompletedProcess[str]:
    """Ctrl-C ends the program, and then raises KeyboardInterrupt as usual."""
    return subprocess.run(
        [program(), *words],
        cwd=folder,
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def complaint(ended: subprocess.CompletedProcess[str]) -> str:
    return ended.stderr.strip().removeprefix("warploom: ") or f"warploom ended with status {ended.returncode}"


def ask(*words: Word, folder: Word | None = None, failure: type[Error] = Error) -> str:
    """What the command printed."""
    ended = attempt(*words, folder=folder)
    if ended.returncode not in (0, _HAS_A_FINDING):
        raise (GpuError if ended.returncode == _NO_GPU else failure)(complaint(ended))
    return ended.stdout


def serve(site: Path) -> tuple[subprocess.Popen[str], str]:
    """A server for this computer alone, and its link. The token keeps out the computer's other users."""
    server = subprocess.Popen(
        [program(), "serve", site, "--port=0"],
        env={**environment(), "WARPLOOM_TOKEN": secrets.token_hex(16)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    said = server.stdout.readline().strip() if server.stdout else ""
    if not said.startswith("http://"):
        server.wait()
        raise Error(said.removeprefix("warploom: "))
    return server, said


def flags(options: Mapping[str, object]) -> list[str]:
    """`model="t4", gpu=True` becomes `--model=t4 --gpu`."""
    given = {name.replace("_", "-"): value for name, value in options.items() if value is not None}
    return [
        f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items() if value is not False
    ]
