"""The %%warploom cell."""

import ast
import re
import shlex
import tempfile
from pathlib import Path
from typing import Any

from .errors import Error
from .kernel import compile
from .results import ProgramResult, Result

_LAUNCH = re.compile(r"(?P<kernel>[\w:]+(?:<[^<>]*>)?)\s*<<<(?P<sizes>.*)>>>\s*\((?P<arguments>.*)\)\s*;?")
_MAIN = re.compile(r"^[^/\n]*\bmain\s*\([^)]*\)\s*(try\s*)?\{", re.MULTILINE)


def _is_python(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return bool(re.search(r"^(import \w|from [\w.]+ import )", text, re.MULTILINE))
    return True


def _take_values(words: list[str], option: str) -> list[str]:
    """Removes an option that is the cell's own."""
    values = [it.partition("=")[2] for it in words if it.startswith(option + "=")]
    words[:] = [it for it in words if not it.startswith(option + "=")]
    while option in words[:-1]:
        at = words.index(option)
        values.append(words[at + 1])
        del words[at : at + 2]
    return values


def _as_options(words: list[str]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for word, following in zip(words, [*words[1:], "--"], strict=False):
        if word.startswith("--"):
            name, _, value = word[2:].partition("=")
            options[name.replace("-", "_")] = value or following.startswith("--") or following
    return options


def _launch(call: re.Match[str], source: str, words: list[str], names: dict[str, Any]) -> Result:
    """What stands between the brackets is Python, and may use the notebook's variables."""
    sizes = eval(f"[{call['sizes']}]", names)
    if len(sizes) not in (2, 3):
        raise Error("a launch is written as kernel<<<grid, block>>>(arguments), with any shared bytes after the block")
    options = _as_options(words)
    kernel = compile(source, call["kernel"], model=options.get("model"))
    return kernel.launch(*sizes[:2], *eval(f"[{call['arguments']}]", names), shared_bytes=sum(sizes[2:]), **options)


def _run_file(source: str, words: list[str]) -> Result | ProgramResult:
    """It runs in the notebook's folder, where a program expects its data."""
    with tempfile.TemporaryDirectory() as folder:
        is_python = _is_python(source)
        file = Path(folder, "cell.py" if is_python else "cell.cu")
        file.write_text(source, encoding="utf-8")
        if not is_python and not _MAIN.search(source):
            return Result(file, words)
        end = words.index("--") if "--" in words else len(words)
        return ProgramResult([file, *words[:end], *([] if is_python else ["-I."])], words[end + 1 :])


def run_cell(line: str, source: str, names: dict[str, Any]) -> Result | ProgramResult:
    call = _LAUNCH.search(line)
    words = shlex.split(_LAUNCH.sub("", line))
    views, variables = _take_values(words, "--view"), _take_values(words, "--as")
    result = _launch(call, source, words, names) if call else _run_file(source, words)
    if views:
        result.views = [it for it in views if it != "none"]
    names.update(dict.fromkeys(variables, result))
    return result


def register(shell: Any) -> None:
    from IPython.core.error import UsageError
    from IPython.core.magic import no_var_expand

    def warploom(line: str, cell: str) -> Result | ProgramResult:
        """Runs the cell on the simulated GPU: a kernel, a program with a main(), or a Python script.

        %%warploom [KERNEL<<<GRID, BLOCK>>>(ARGUMENTS)] [--view NAME]... [--as VARIABLE] [OPTIONS]

        The options are those of `warploom run` or `warploom exec`, such as --model t4 and --gpu.
        """
        try:
            return run_cell(line, cell, shell.user_ns)
        except Error as error:
            raise UsageError(str(error)) from None

    shell.register_magic_function(no_var_expand(warploom), "cell")
