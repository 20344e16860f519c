"""How long a class takes to mark, from an empty cache: marking.py BIN_FOLDER."""

import csv
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXERCISE = Path(__file__).resolve().parents[2] / "scenarios" / "exercises" / "5_padding"
TARGET_SECONDS = 30


def submissions():
    """80 different texts, each with the result that it should get."""
    answer = (EXERCISE / "answer.cu").read_text()
    kinds = [
        (48, answer, "pass"),
        (12, (EXERCISE / "starter.cu").read_text(), "fail"),
        (6, answer.replace("tile[tx][ty]", "tile[ty][tx]"), "fail"),
        (6, answer.replace("__syncthreads();", ""), "fail"),
        (6, answer.replace("__syncthreads();", "__syncthreads()"), "fail"),
        (2, answer.replace("__syncthreads();", "for (;;) ((volatile float*)tile[ty])[tx] = ++x;"), "fail"),
    ]
    every = [(text, result) for count, text, result in kinds for _ in range(count)]
    return [(f"// student {number}\n{text}", result) for number, (text, result) in enumerate(every)]


def main(programs, folder):
    files, wanted = zip(*submissions(), strict=True)
    for number, text in enumerate(files):
        (folder / f"{number:02}.cu").write_text(text)
    marks = folder / "marks.csv"
    command = [programs / "warploom", "check", EXERCISE / "task.toml", folder, "--csv", marks, "--threads", "2"]
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, env={**os.environ, "WARPLOOM_CACHE": str(folder / "cache")})
    seconds = time.perf_counter() - start
    if tuple(row["result"] for row in csv.DictReader(marks.open())) != wanted:
        sys.exit("some submissions were marked wrongly")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    missed = "" if seconds < TARGET_SECONDS else "  MISSED"
    print(f"seconds to mark {len(files)} on two threads {seconds:7.2f}  target {TARGET_SECONDS}{missed}")
    print(f"CPU seconds of that              {usage.ru_utime + usage.ru_stime:7.2f}")
    return bool(missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1]), Path(scratch)))
