"""Runs clang-tidy over sources, several to a translation unit: tidy.py BUILD_FOLDER SOURCE...

Most of a file's time goes on its headers, so files that have the same flags are joined end to end. A file that
draws a complaint there is checked again alone, and only what is said of it then counts.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_FILES = 32
OWN_DEFINE = "-DWARPLOOM_"


@dataclass
class Unit:
    flags: list[str]
    defines: set[str] = field(default_factory=set)
    files: list[Path] = field(default_factory=list)
    private: set[str] = field(default_factory=set)


def private_names(text: str) -> set[str]:
    """What a formatted source declares at the margin of its unnamed namespaces, and its main()."""
    hidden = "\n".join(re.findall(r"^namespace \{$(.*?)^\}  // namespace$", text, re.M | re.S))
    names = re.findall(r"^(?!template|using \w+::|using namespace)\w[^(={\n]*?(\w+) ?(?:[(={;]|: )", hidden, re.M)
    return {*names, *re.findall(r"^int (main)\(", text, re.M)}


def flags_of(command: str) -> list[str]:
    """The compiler and its options, without the files that it reads and writes."""
    kept = []
    words = iter(shlex.split(command))
    for word in words:
        if word in ("-o", "-c", "-include"):
            next(words)
        else:
            kept.append(word)
    return kept


def units_of(build: Path, sources: list[Path]) -> list[Unit]:
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in reversed(database)}
    units: list[Unit] = []
    for source in sources:
        if source not in commands:
            sys.exit(f"{source} is not part of the build, so it cannot be checked")
        words = flags_of(commands[source])
        flags = [word for word in words if not word.startswith(OWN_DEFINE)]
        private = private_names(source.read_text())
        fitting = (it for it in units if it.flags == flags and len(it.files) < MOST_FILES and not it.private & private)
        unit = next(fitting, None) or Unit(flags)
        if not unit.files:
            units.append(unit)
        unit.defines |= {word for word in words if word.startswith(OWN_DEFINE)}
        unit.files.append(source)
        unit.private |= private
    return sorted(units, key=lambda it: -len(it.files))


def clang_tidy(source: Path, unit: Unit, build: Path) -> str:
    """Its complaints, or nothing."""
    arguments = [*unit.flags, *sorted(unit.defines), "-ferror-limit=0", str(source)]
    with tempfile.TemporaryDirectory() as folder:
        entry = {"directory": str(build), "file": str(source), "arguments": arguments}
        Path(folder, "compile_commands.json").write_text(json.dumps([entry]))
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", "-p", folder, str(source)]
        done = subprocess.run(command, capture_output=True, text=True)
    return "" if done.returncode == 0 else done.stdout or done.stderr or f"clang-tidy failed on {source}\n"


def check(files: list[Path], unit: Unit, build: Path) -> str:
    if len(files) <= 1:
        return "".join(clang_tidy(file, unit, build) for file in files)
    lines: list[str] = []
    origins: list[Path] = []
    for file in files:
        included = {line for line in lines if line.startswith("#include")}
        lines += ["" if line in included else line for line in file.read_text().splitlines()]
        origins += [file] * (len(lines) - len(origins))
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write("\n".join(lines) + "\n")
        joined.flush()
        said = clang_tidy(Path(joined.name), unit, build)
    places = re.findall(r"^(.+?):(\d+):\d+: error: ", said, re.M)
    blamed = sorted({origins[int(line) - 1] for name, line in places if name == joined.name})
    if not blamed:
        return said
    alone = "".join(clang_tidy(file, unit, build) for file in blamed)
    # What did not compile hid the rest from the checks, and a header's fault may be another file's to show.
    if "[clang-diagnostic-error]" in said or any(name != joined.name for name, _ in places):
        return alone + check([file for file in files if file not in blamed], unit, build)
    return alone


def main() -> int:
    build, *sources = (Path(word).resolve() for word in sys.argv[1:])
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for said in pool.map(lambda unit: check(unit.files, unit, build), units_of(build, sources)):
            print(said, end="", flush=True)
            failed |= bool(said)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
