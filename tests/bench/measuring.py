"""Times commands, and holds figures to their targets."""

import math
import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int


class Figure(NamedTuple):
    what: str
    value: float
    least: float = 0
    most: float = math.inf


def measure(command, repeats=7):
    """The quickest of some whole runs."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        costs.append(Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024))
        if status:
            sys.exit(f"failed: {command}")
    return min(costs)


def report(figures):
    """Returns whether any missed its target."""
    missed = [it for it in figures if not it.least <= it.value <= it.most]
    for it in figures:
        target = f"at least {it.least}" if it.least else f"at most {it.most}" if it.most < math.inf else ""
        print(f"{it.what:52} {it.value:8.2f}  {target}{'  MISSED' if it in missed else ''}")
    return bool(missed)
