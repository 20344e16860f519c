"""How long a whole program with 100 million elements takes, its build included: program.py BIN_FOLDER."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "big_add.cu"
TARGET_SECONDS = 15

if __name__ == "__main__":
    command = [Path(sys.argv[1]) / "warploom", "exec", SOURCE, "--checks", "off", "--threads", "2", "--quiet"]
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={**os.environ, "WARPLOOM_CACHE": cache})
        seconds = time.perf_counter() - start
    missed = "" if seconds < TARGET_SECONDS else "  MISSED"
    print(f"seconds to add 100 million pairs {seconds:7.2f}  target {TARGET_SECONDS}{missed}")
    sys.exit(bool(missed))
