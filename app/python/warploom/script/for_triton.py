"""Triton: its PTX, a driver whose tensors are the host's, and benchmarks by simulated time."""

import contextvars
import importlib
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any

import triton.testing
from triton.backends.nvidia.driver import CudaDriver, CudaLauncher
from triton.compiler.compiler import CompiledKernel

from . import arrays, driver, lines
from .libraries import wrap

_FIRST_FILE = re.compile(r'(\.file\s+1\s+)"[^"]*"')

_INLINE_ASSEMBLY = re.compile(r"// begin inline asm.*?// end inline asm", re.DOTALL)
_LOCATION = re.compile(r"^[ \t]*\.loc\s.*$", re.MULTILINE)

_is_tuning = contextvars.ContextVar("is_tuning", default=False)


def _choices_in(kernel: Any) -> str:
    """Tells apart the versions that autotuning tries: "<128, 64, 4 warps>"."""
    chosen = [str(value) for path, value in kernel.src.constants.items() if path[0] in kernel.src.fn.constexprs]
    return f"<{', '.join([*filter(None, chosen), f'{kernel.metadata.num_warps} warps'])}>"


@wrap(CompiledKernel, "_init_handles")
def _load(plain: Callable[..., None], kernel: Any) -> None:
    if kernel.module is None:
        # LLVM counts each line of a piece of assembly as one more line of the source, which in Python it is not.
        ptx = _INLINE_ASSEMBLY.sub(lambda it: _LOCATION.sub("", it[0]), kernel.asm["ptx"])
        if function := getattr(getattr(kernel.src, "fn", None), "fn", None):
            # Triton's cache takes the same function in another file for the same kernel.
            ptx = _FIRST_FILE.sub(lambda it: it[1] + lines.as_ptx_string(function.__code__.co_filename), ptx)
        lines.share_files_of(ptx)
        driver.hand_over(kernel.kernel, ptx)
        driver.name_kernel(kernel.name, kernel.name + _choices_in(kernel) if _is_tuning.get() else kernel.name)
    plain(kernel)


@wrap(CudaLauncher, "__init__")
def _make_launcher(plain: Callable[..., None], launcher: Any, source: Any, metadata: Any) -> None:
    plain(launcher, source, metadata)
    names = [str(name) for name in source.signature]

    @wrap(launcher, "launch")
    def launch(plain: Callable[..., None], *settings: Any) -> None:
        *start, scratch, profile, annotations, signature, arguments = settings
        with arrays.launching() as loan:
            lent = tuple(map(loan.lend, names, arguments))
            plain(*start, loan.lend("scratch", scratch), loan.lend("profile", profile), annotations, signature, lent)


def _current_stream(_: int) -> int:
    torch = sys.modules.get("torch")
    return int(torch.cuda.current_stream().cuda_stream) if torch else 0


@wrap(CudaDriver, "__init__")
def _make_driver(plain: Callable[..., None], self: Any) -> None:
    driver.current_device()
    plain(self)
    self.get_current_stream = _current_stream

    @wrap(self.utils, "get_device_properties")
    def properties(plain: Callable[[int], Any], index: int | None) -> Any:
        return plain(driver.current_device() if index is None else index)  # torch's name for the host has no index


def _do_bench(
    fn: Callable[[], object],
    warmup: float = 0,
    rep: float = 0,
    grad_to_none: Sequence[Any] | None = None,
    quantiles: Sequence[float] | None = None,
    return_mode: str = "mean",
) -> float | list[float]:
    """One call is timed. The one before it may be autotuning, which is no part of the time."""
    fn()
    for tensor in grad_to_none or ():
        tensor.grad = None
    return _as_statistics(driver.milliseconds_of(fn), quantiles, return_mode)


def _as_statistics(time: float, quantiles: Sequence[float] | None, return_mode: str = "mean") -> float | list[float]:
    if quantiles is not None and len(quantiles) > 1:
        return [time] * len(quantiles)
    return [time] if quantiles is None and return_mode == "all" else time


def _time_config(call: Callable[[], object], quantiles: Sequence[float]) -> float | list[float]:
    tuning = contextvars.copy_context()
    tuning.run(_is_tuning.set, True)
    return _as_statistics(tuning.run(driver.milliseconds_of, call), quantiles)


triton.testing.do_bench = _do_bench
triton.testing.do_bench_cudagraph = lambda fn, rep=0, *rest, **keywords: _do_bench(fn, 0, rep, *rest, **keywords)
CudaDriver.get_benchmarker = lambda _: _time_config
CudaDriver.get_active_torch_device = lambda _: importlib.import_module("torch").device("cpu")
