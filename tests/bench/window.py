"""How quick the window is, and what it costs when idle: window.py BIN_FOLDER. Needs a display."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LESSON = Path(__file__).resolve().parents[2] / "scenarios" / "04_ragged_tail" / "ragged_tail.toml"
SETTLING_SECONDS, IDLE_SECONDS = 5, 10
TARGET_PERCENT = 0.5


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def idle_percent(programs, settings):
    with subprocess.Popen([programs / "warploom", LESSON], env={**os.environ, "XDG_CONFIG_HOME": settings}) as window:
        time.sleep(SETTLING_SECONDS)
        before = cpu_seconds(window)
        time.sleep(IDLE_SECONDS)
        if window.poll() is not None:
            sys.exit("the window did not stay open")
        used = cpu_seconds(window) - before
        window.terminate()
    return 100 * used / IDLE_SECONDS


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    status = subprocess.run([folder / "warploom-window-bench"]).returncode
    with tempfile.TemporaryDirectory() as scratch:
        idle = idle_percent(folder, scratch)
    missed = "" if idle < TARGET_PERCENT else "  MISSED"
    print(f"{'percent of a core, idle':56} {idle:7.2f}  target {TARGET_PERCENT}{missed}")
    sys.exit(status or bool(missed))
