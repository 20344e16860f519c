"""Runs CUDA kernels on a simulated GPU, and says what they cost. docs/python.md is the manual."""

from typing import Any

from .arguments import Parameter
from .errors import CompileError, Error, GpuError
from .kernel import Kernel, compile
from .pictures import Picture
from .results import Finding, Line, ProgramResult, Result, load, run, run_program

__all__ = [
    "CompileError",
    "Error",
    "Finding",
    "GpuError",
    "Kernel",
    "Line",
    "Parameter",
    "Picture",
    "ProgramResult",
    "Result",
    "compile",
    "load",
    "run",
    "run_program",
]


def load_ipython_extension(shell: Any) -> None:
    """For `%load_ext warploom`."""
    from .notebook import register

    register(shell)
