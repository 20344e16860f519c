"""Runs clang-tidy over sources: tidy.py BUILD_FOLDER SOURCE...

Most of a file's time goes on its headers, so the files that the build compiles as one unit are checked as one. They
are joined end to end, since some checks pass over whatever is included. The folder need only be configured.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Unit:
    flags: list[str]
    files: list[Path]
    has_standard_headers: bool = False  # precompiled


def flags_of(command: str) -> list[str]:
    """The compiler and its options, without the files that it reads and writes or the options that clang lacks."""
    kept = []
    words = iter(shlex.split(command))
    for word in words:
        if word in ("-o", "-c", "-include"):
            next(words)
        elif not word.startswith(("-fdiagnostics-", "-fmax-errors", "-O")):
            kept.append(word)
    return kept


def files_in(compiled: Path) -> list[Path]:
    if compiled.parent.name != "Unity":
        return [compiled.resolve()]
    included = re.findall(r'^#include "(.+)"$', compiled.read_text(), re.M)
    return [path.resolve() for name in included for path in (ROOT / name, compiled.parent / name) if path.exists()]


def is_for_the_web(file: Path) -> bool:
    return file.stem.endswith("_web") or file.parent.name == "web"


def units_of(build: Path, sources: set[Path]) -> list[Unit]:
    """The largest come first. A file that several programs share is checked once."""
    entries = json.loads((build / "compile_commands.json").read_text())
    units = []
    for entry in entries:
        files = [file for file in dict.fromkeys(files_in(Path(entry["file"]))) if file in sources]
        sources = sources.difference(files)
        if files:
            units.append(Unit(flags_of(entry["command"]), files, "cmake_pch.hxx" in entry["command"]))
    # The browser's files include nothing of Emscripten's, so the window's flags serve. Each unit can have one main().
    window = next((entry for entry in entries if "/app_ui.dir/Unity/" in entry["file"]), None)
    for folders in (("tests",), ("app", "gpu", "sim")):
        files = sorted(file for file in sources if is_for_the_web(file) and file.relative_to(ROOT).parts[0] in folders)
        sources = sources.difference(files)
        if files and window:
            units.append(Unit([*flags_of(window["command"]), "-D__EMSCRIPTEN__"], files))
    if sources:
        sys.exit(f"{min(sources)} is not part of the build, so it cannot be checked")
    return sorted(units, key=lambda unit: -sum(file.stat().st_size for file in unit.files))


def precompile_standard_headers(build: Path, folder: str) -> list[str]:
    """Those that the build precompiles take half of each unit's time. Returns the options that use the result."""
    entries = json.loads((build / "compile_commands.json").read_text())
    entry = next(it for it in entries if it["file"].endswith("standard_headers.dir/cmake_pch.hxx.cxx"))
    clang = Path(shutil.which("clang-22") or sys.exit("clang-22 is not on the PATH"))
    header, compiled = entry["file"].removesuffix(".cxx"), f"{folder}/standard.pch"
    # Under the name of the build's compiler, clang finds that one's headers, as clang-tidy does.
    options = ["-no-canonical-prefixes", f"-resource-dir={clang.parent.parent}/lib/clang/22", "-w"]
    command = [*flags_of(entry["command"]), *options, "-fpch-instantiate-templates", header, "-o", compiled]
    subprocess.run(command, executable=clang, check=True)
    return ["-include-pch", compiled]


def joined(files: list[Path]) -> tuple[str, list[str]]:
    """One text, and the file and line from which each of its lines came."""
    lines: list[str] = []
    origins = []
    for file in files:
        included = {line for line in lines if line.startswith("#include")}
        for number, line in enumerate(file.read_text().splitlines(), 1):
            lines.append("" if line in included else line)
            origins.append(f"{os.path.relpath(file)}:{number}")
    return "\n".join(lines) + "\n", origins


def check(unit: Unit) -> str:
    """clang-tidy's complaints, or nothing."""
    text, origins = joined(unit.files)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "unit.cpp")
        source.write_text(text)
        arguments = [*unit.flags, f"-iquote{unit.files[0].parent}", "-ferror-limit=0"]
        entry = {"directory": folder, "file": str(source), "arguments": [*arguments, str(source)]}
        Path(folder, "compile_commands.json").write_text(json.dumps([entry]))
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", "-p", folder, str(source)]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 0:
        return ""
    said = done.stdout or done.stderr or f"clang-tidy failed on {unit.files[0]}\n"
    return re.sub(re.escape(str(source)) + r":(\d+)", lambda place: origins[int(place[1]) - 1], said)


def main() -> int:
    build, *sources = (Path(word).resolve() for word in sys.argv[1:])
    failed = False
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        units = units_of(build, set(sources))
        precompiled = precompile_standard_headers(build, folder)
        for unit in units:
            unit.flags += precompiled if unit.has_standard_headers else []
        for said in pool.map(check, units):
            print(said, end="", flush=True)
            failed |= bool(said)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
