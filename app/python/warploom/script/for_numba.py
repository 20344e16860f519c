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

_names_by_id: dict[int, str] = {}  # of the arguments of the launch that is being made


@wrap(CUDADispatcher, "__init__")
def _make_dispatcher(plain: Callable[..., None], self: Any, py_func: Any, targetoptions: Any, **keywords: Any) -> None:
    plain(self, py_func, {**targetoptions, "lineinfo": not targetoptions.get("debug")}, **keywords)


@wrap(_Linker, "__init__")
def _make_linker(plain: Callable[..., None], self: Any, *arguments: Any, **keywords: Any) -> None:
    plain(self, *arguments, **keywords)
    self.lineinfo = True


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
