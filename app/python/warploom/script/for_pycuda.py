"""PyCUDA: the PTX of each SourceModule, at the lines where the script has its text, and its arrays' names."""

import ast
import hashlib
import inspect
import linecache
import os
import re
from collections.abc import Callable
from typing import Any

from pycuda import compiler
from pycuda import driver as cuda

from . import arrays, driver, lines
from .libraries import wrap

_KERNEL = re.compile(r"__global__[^;{]*?\b(\w+)\s*\(([^()]*)\)\s*\{")
_PARAMETER_NAME = re.compile(r"(\w+)\s*(?:\[[^,]*\])?\s*(?:,|$)")

_parameters: dict[str, list[str]] = {}  # of the latest kernel of each name


def _place_of(source: str) -> tuple[str, int]:
    """Where the calling script has this text, line for line. Text that it has put together is a file of its own."""
    frame = lines.users_frame()
    path = frame.f_code.co_filename if frame else ""
    for node in ast.walk(ast.parse("".join(linecache.getlines(path)))):
        if isinstance(node, ast.Constant) and node.value == source and node.end_lineno is not None:
            first = node.end_lineno - source.count("\n")  # a backslash may follow the opening quotes
            if first - node.lineno in (0, 1):
                lines.share(path)
                return path, first
    path = os.path.join(os.path.dirname(path), f"kernel_{hashlib.sha1(source.encode()).hexdigest()[:6]}.cu")
    lines.share_text(path, source)
    return path, 1


@wrap(compiler, "compile")
def _compile(plain: Callable[..., bytes], *arguments: Any, **keywords: Any) -> bytes:
    given = inspect.signature(plain).bind(*arguments, **keywords).arguments
    source = given["source"]
    _parameters.update((name, _PARAMETER_NAME.findall(text)) for name, text in _KERNEL.findall(source))
    path, line = _place_of(source)
    given["source"] = f"#line {line} {lines.as_ptx_string(path)}\n{source}"
    options = given.get("options")
    given["options"] = [*(compiler.DEFAULT_NVCC_FLAGS if options is None else options), "-lineinfo"]
    code = plain(**given)
    if given.get("target", "cubin") == "cubin":
        ptx = plain(**{**given, "target": "ptx", "code": None}).decode()
        lines.share_files_of(ptx)
        driver.hand_over(code, ptx)
    return code


@wrap(compiler.CudaModule, "get_function")
def _find_kernel(plain: Callable[..., Any], module: Any, name: str) -> Any:
    kernel = plain(module, name)
    kernel.parameter_names = _parameters.get(name, [])
    return kernel


@wrap(cuda.Function, "__call__")
def _launch(plain: Callable[..., Any], kernel: Any, *arguments: Any, **keywords: Any) -> Any:
    for name, value in zip(getattr(kernel, "parameter_names", ()), arguments, strict=False):
        if isinstance(value, cuda.ArgumentHandler):
            array = value.array
            arrays.describe(name, int(value.get_device_alloc()), array.dtype, array.shape, array.strides)
        else:
            arrays.describe_device_array(name, value)
    driver.count_launch()
    return plain(kernel, *arguments, **keywords)
