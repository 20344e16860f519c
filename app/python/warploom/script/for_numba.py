"""Numba-CUDA: source lines for every kernel, its PTX, and its arrays' names."""

import inspect
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

from numba.cuda.codegen import CUDACodeLibrary
from numba.cuda.cudadrv.driver import _Linker
from numba.cuda.dispatcher import CUDADispatcher, _Kernel

from . import arrays, driver, lines
from .libraries import wrap

_ADDRESS_OF_ARRAY = 4  # among the parameters that an array becomes

# Numba takes these two from a library of NVIDIA's that has no PTX.
_GRID_SYNC = b"""
#include <cooperative_groups.h>
extern "C" __device__ unsigned long long cudaCGGetIntrinsicHandle(enum cudaCGScope) { return 1; }
extern "C" __device__ cudaError_t cudaCGSynchronize(unsigned long long, unsigned) {
  cooperative_groups::this_grid().sync();
  return cudaSuccess;
}
"""

_names_by_id: dict[int, str] = {}  # of the arguments of the launch that is being made


@wrap(CUDADispatcher, "__init__")
def _make_dispatcher(plain: Callable[..., None], self: Any, py_func: Any, targetoptions: Any, **keywords: Any) -> None:
    plain(self, py_func, {**targetoptions, "lineinfo": not targetoptions.get("debug")}, **keywords)


@wrap(_Linker, "_get_linker_options")
def _link_with_lines(plain: Callable[..., Any], self: Any, ptx: bool) -> Any:
    options = plain(self, ptx)
    options.lineinfo = True
    return options


@wrap(CUDACodeLibrary, "_link_all")
def _link(plain: Callable[..., None], library: Any, linker: Any, *arguments: Any, **keywords: Any) -> None:
    # Code with lines links with NVRTC's only if both say alike what to do about another version of them.
    library._llvm_strs = [it.replace('i32 2, !"Debug Info', 'i32 1, !"Debug Info') for it in library.llvm_strs]
    needs_grid_sync, library.needs_cudadevrt = library.needs_cudadevrt, False
    try:
        plain(library, linker, *arguments, **keywords)
    finally:
        library.needs_cudadevrt = needs_grid_sync
    if needs_grid_sync:
        linker.add_cu(_GRID_SYNC, "grid_sync.cu")


@wrap(_Kernel, "__init__")
def _make_kernel(plain: Callable[..., None], self: Any, py_func: Any, *arguments: Any, **keywords: Any) -> None:
    plain(self, py_func, *arguments, **keywords)
    driver.name_kernel(self.entry_name, py_func.__name__)


@wrap(CUDADispatcher, "call")
def _call(plain: Callable[..., Any], self: Any, arguments: Sequence[Any], configuration: Any) -> Any:
    names = _names_of(self.py_func, len(arguments))
    with arrays.launching() as loan:
        lent = [_for_numba(loan.lend(name, value)) for name, value in zip(names, arguments, strict=True)]
        _names_by_id.update(zip(map(id, lent), names, strict=True))
        try:
            return plain(self, tuple(lent), configuration)
        finally:
            _names_by_id.clear()


def _names_of(function: Callable[..., Any], count: int) -> list[str]:
    names = list(inspect.signature(function).parameters)[:count]
    return names + [f"argument_{number + 1}" for number in range(len(names), count)]


def _for_numba(value: Any) -> Any:
    is_lent = isinstance(value, arrays.OnTheDevice)
    return SimpleNamespace(__cuda_array_interface__=value.array_interface()) if is_lent else value


@wrap(_Kernel, "_prepare_args")
def _pass(plain: Callable[..., None], self: Any, kind: Any, value: Any, stream: Any, after: Any, passed: Any) -> None:
    """A NumPy array gets its place on the device only here."""
    first = len(passed)
    plain(self, kind, value, stream, after, passed)
    if hasattr(value, "__array_interface__") and hasattr(kind, "layout") and id(value) in _names_by_id:
        address = int(passed[first + _ADDRESS_OF_ARRAY])
        arrays.describe(_names_by_id[id(value)], address, value.dtype, value.shape, value.strides)


@wrap(CUDACodeLibrary, "get_cufunc")
def _load(plain: Callable[..., Any], library: Any) -> Any:
    if not library._cufunc_cache:
        ptx = (library.get_lto_ptx() if library._lto else library.get_asm_str()).rstrip("\0")
        lines.share_files_of(ptx)
        cubin = library.get_cubin()
        driver.hand_over(bytes(getattr(cubin, "code", cubin)), ptx)
    return plain(library)
