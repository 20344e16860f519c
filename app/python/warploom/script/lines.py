"""Tells the simulator the user's sources, and which of their lines makes each call of the driver."""

import atexit
import ctypes
import functools
import linecache
import os
import re
import site
import sys
import sysconfig
import threading
from types import FrameType

from . import driver

_OURS = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_INSTALLED = (_OURS, sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_GPU_LIBRARY = re.compile(r"/(site|dist)-packages/(triton|numba|numba_cuda|cuda|nvidia|pycuda)/|/include/")
_ASSIGNED = re.compile(r"\s*(?:\w+\.)*(\w+)\s*=[^=]")
_PTX_FILE = re.compile(r'^\s*\.file\s+\d+\s+"([^"]*)"', re.MULTILINE)

_last_told = threading.local()


@functools.cache
def is_the_users(path: str) -> bool:
    is_installed = "-packages/" in path or any(path.startswith(folder + os.sep) for folder in _INSTALLED)
    return not is_installed and os.path.isfile(path)


def share_text(path: str, text: str) -> None:
    driver.call("warploom_add_source", os.fsencode(os.path.abspath(path)), text.encode())


@functools.cache
def share(path: str) -> None:
    """A kernel's source may be any installed package's, but what a GPU library inlines is shown at its call."""
    if not _GPU_LIBRARY.search(path) and os.path.isfile(path):
        share_text(path, "".join(linecache.getlines(path)))


def as_ptx_string(path: str) -> str:
    letters = (chr(it) if 32 <= it < 127 and it not in b'"\\' else f"\\{it:03o}" for it in os.fsencode(path))
    return '"' + "".join(letters) + '"'


def share_files_of(ptx: str) -> None:
    for escaped in _PTX_FILE.findall(ptx):
        share(os.fsdecode(escaped.encode().decode("unicode_escape").encode("latin-1")))


def users_frame() -> FrameType | None:
    frame: FrameType | None = sys._getframe()
    while frame is not None and not is_the_users(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


def _tell_line() -> None:
    frame = users_frame()
    path, line = (frame.f_code.co_filename, frame.f_lineno or 0) if frame else ("", 0)
    if getattr(_last_told, "place", None) == (path, line):
        return
    _last_told.place = (path, line)
    share(path)
    assigned = _ASSIGNED.match(linecache.getline(path, line))
    driver.call(
        "warploom_set_line", os.fsencode(os.path.abspath(path)), line, assigned[1].encode() if assigned else b""
    )


_line_teller = ctypes.CFUNCTYPE(None)(_tell_line)


def _stop() -> None:
    _tell_line()
    driver.library.warploom_before_each_call(None)


def follow() -> None:
    driver.library.warploom_before_each_call(_line_teller)
    atexit.register(_stop)
