"""Python's values as the arguments of a scenario."""

import dataclasses
import json
import numbers
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .elements import dtype_name_of, element_of

Table = dict[str, object]


@dataclasses.dataclass(frozen=True)
class Parameter:
    name: str
    bytes: int
    element: str | None  # "f32": what it is or points to. None for a struct
    is_pointer: bool | None  # None if the kernel does not say, as one that is extern "C" does not


def as_toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{json.dumps(key)} = {as_toml(it)}" for key, it in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def _as_array(value: Any) -> tuple[NDArray[Any], str | None]:
    """With its elements' type. NumPy has no bfloat16, so that goes as its bits."""
    if hasattr(value, "detach"):  # a tensor of torch's, which may want gradients or be on a GPU
        value = value.detach().cpu()
        if element_of(value.dtype) == "bf16":
            return np.from_dlpack(value.view(sys.modules["torch"].int16)), "bf16"
    array = value if isinstance(value, np.ndarray) else np.from_dlpack(value)
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    return array, element_of(array.dtype)


def _buffer(parameter: Parameter, value: Any, file: Path) -> Table:
    array, element = _as_array(value)
    if parameter.is_pointer is False:
        raise TypeError(f"{parameter.name} is not a pointer, but was given an array")
    if parameter.is_pointer and element and parameter.element and _kind_of(element) != _kind_of(parameter.element):
        wanted = dtype_name_of(parameter.element)
        raise TypeError(f"{parameter.name} points to {wanted}, but the array holds {dtype_name_of(element)}")
    if array.dtype.hasobject:
        raise TypeError(f"{parameter.name} was given an array of Python's objects")
    file.write_bytes(array.tobytes())
    sizes: Table = {"shape": list(array.shape)} if element and array.ndim > 1 and array.size else {}
    count = array.size if element else array.nbytes
    return {"type": element or "u8", "count": count, **sizes, **({"file": file.name} if count else {})}


def _kind_of(element: str) -> str:
    return element.replace("u", "i")


def _bits(name: str, data: bytes) -> Table:
    words = np.frombuffer(data, np.uint32 if len(data) % 4 == 0 else np.uint8)
    element = element_of(words.dtype)
    return {"fields": [{"name": f"{name}_{at}", "type": element, "value": int(it)} for at, it in enumerate(words)]}


def _scalar(parameter: Parameter, value: Any) -> Table:
    if value is None and parameter.is_pointer is not False:
        return _bits(parameter.name, bytes(parameter.bytes))
    if parameter.is_pointer:
        raise TypeError(f"{parameter.name} is a pointer, and needs an array, not {type(value).__name__}")
    if isinstance(value, np.generic) and parameter.element is None and value.nbytes == parameter.bytes:
        return _bits(parameter.name, value.tobytes())
    element = parameter.element
    is_real = element is not None and "f" in element
    fits = isinstance(value, (numbers.Real if is_real else numbers.Integral, np.bool_))
    if element is None or not fits:
        wanted = dtype_name_of(element) if element else f"a NumPy record of {parameter.bytes} bytes"
        raise TypeError(f"{parameter.name} takes {wanted}, not {type(value).__name__}")
    if is_real:
        is_plain = np.isfinite(value) or element == "bf16"
        bits = b"" if is_plain else np.array(value, dtype_name_of(element)).tobytes()
        return {"type": element, "value": float(value)} if is_plain else _bits(parameter.name, bits)
    limits = np.iinfo(dtype_name_of(element))
    if not limits.min <= int(value) <= limits.max:
        raise OverflowError(f"{parameter.name} takes {limits.dtype}, which cannot hold {value}")
    return {"type": element, "value": int(value) - (1 << 64 if int(value) >= 1 << 63 else 0)}


def passed(parameters: Sequence[Parameter], values: Sequence[Any], folder: Path) -> list[Table]:
    """Arrays become files in the folder. One that is passed twice is one buffer."""
    arguments: list[Table] = []
    names: dict[int, str] = {}
    for parameter, value in zip(parameters, values, strict=True):
        if isinstance(value, np.generic) or not hasattr(value, "__dlpack__"):
            argument = _scalar(parameter, value)
        elif id(value) in names:
            argument = {"into": names[id(value)]}
        else:
            argument = _buffer(parameter, value, folder / f"argument_{len(arguments)}.bin")
            names[id(value)] = parameter.name
        arguments.append({"name": parameter.name, **argument})
    return arguments
