"""How long whole programs take on two threads, their builds included: program.py BIN_FOLDER."""

import os
import sys
import tempfile
from pathlib import Path

from measuring import Figure, measure, report

HERE = Path(__file__).resolve().parent
PROGRAMS = [
    ("big_add.cu", ["--checks", "off"], 15),
    ("long/repeats.cu", [], 10),
    ("long/small_launches.cu", [], 10),
    ("long/one_launch.cu", [], 120),
    ("long/stencil.cu", [], 180),
]

if __name__ == "__main__":
    figures = []
    with tempfile.TemporaryDirectory() as cache:
        os.environ["WARPLOOM_CACHE"] = cache
        for name, flags, target in PROGRAMS:
            run = measure([Path(sys.argv[1]) / "warploom", "exec", HERE / name, *flags, "--threads", "2", "--quiet"], 1)
            figures.append(Figure(f"seconds for {name} (CPU {run.cpu_seconds:.1f})", run.seconds, most=target))
    sys.exit(report(figures))
