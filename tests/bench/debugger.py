"""How quickly the debugger steps: debugger.py BIN_FOLDER."""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.exit(subprocess.run([Path(sys.argv[1]) / "warploom-debugger-bench"]).returncode)
