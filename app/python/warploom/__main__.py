"""`python -m warploom SCRIPT`, and the `warploom` command that pip installs."""

import sys

from . import engine

USAGE = """\
usage: python -m warploom [OPTIONS] SCRIPT.py [ARGS]

Runs a script that uses Triton, Numba, cuTile or PyCUDA on the simulated GPU.
The options are those of `warploom exec --help`, such as --model, --save and --report.
Whatever follows the script is its own."""


def command() -> None:
    engine.become(*sys.argv[1:])


def run_script(words: list[str]) -> None:
    at = next((number for number, word in enumerate(words) if word.endswith(".py")), None)
    if at is None:
        wants_help = words in (["-h"], ["--help"])
        print(USAGE, file=sys.stdout if wants_help else sys.stderr)
        sys.exit(0 if wants_help else 2)
    engine.become("exec", words[at], *words[:at], "--", *words[at + 1 :])


if __name__ == "__main__":
    run_script(sys.argv[1:])
