"""What `warploom exec SCRIPT.py` starts. It is given our driver, the compilers' folder, the script and its words."""

import io
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

from . import clocks, driver, libraries, lines


def run(script: str) -> None:
    """As `python SCRIPT` would, with none of our own frames in a traceback."""
    sys.path.insert(0, os.path.dirname(os.path.realpath(script)))
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = path = os.path.abspath(script)
    try:
        exec(compile(Path(path).read_bytes(), path, "exec"), vars(module))
    except libraries.UnsupportedError as refusal:
        print(f"warploom: {refusal}", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        frames = error.__traceback__
        while frames is not None and not lines.is_the_users(frames.tb_frame.f_code.co_filename):
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        sys.exit(1)


def main() -> None:
    library, compilers, script = sys.argv[1:4]
    del sys.argv[:3]
    os.environ["PATH"] = os.pathsep.join([compilers, os.environ.get("PATH", os.defpath)])
    os.environ["TRITON_LIBCUDA_PATH"] = os.path.dirname(library)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # so that what kernels print falls in its place
    driver.load(library)
    lines.share(os.path.abspath(script))
    lines.follow()
    clocks.follow()
    libraries.watch()
    run(script)


main()
