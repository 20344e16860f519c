"""The arrays among a launch's arguments. A torch tensor is really the host's, so the kernel works on a copy."""

import contextlib
import copy
import ctypes
import sys
from collections.abc import Iterator, Sequence
from ctypes import c_size_t, c_void_p
from typing import Any

import numpy as np

from ..elements import element_of
from . import driver

_DLPACK_CUDA = 2


class _DLTensorStart(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("device_type", ctypes.c_int32), ("device", ctypes.c_int32))


_inside_capsule = ctypes.PYFUNCTYPE(ctypes.POINTER(_DLTensorStart), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class OnTheDevice:
    """A tensor's copy, in each of the ways by which the libraries ask for an array."""

    def __init__(self, tensor: Any, moved_by: int) -> None:
        self._tensor = tensor.detach()
        self._moved_by = moved_by

    def data_ptr(self) -> int:
        return int(self._tensor.data_ptr()) + self._moved_by

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CUDA, driver.current_device()

    def __dlpack__(self, **_: object) -> object:
        capsule = sys.modules["torch"].utils.dlpack.to_dlpack(self._tensor)
        start = _inside_capsule(capsule, b"dltensor").contents
        start.data = (start.data or 0) + self._moved_by
        start.device_type, start.device = self.__dlpack_device__()
        return capsule

    def array_interface(self) -> dict[str, Any]:
        return {**self._tensor.numpy().__array_interface__, "data": (self.data_ptr(), False)}


def describe(name: str, address: int, dtype: object, shape: Sequence[int], strides: Sequence[int] | None) -> None:
    """The simulator draws an array as it lies in memory, so a transposed one has its axes put back."""
    if strides:
        shape = [size for _, size in sorted(zip(strides, shape, strict=True), key=lambda axis: -axis[0])]
    driver.describe(address, name, element_of(dtype) or "", shape)


def describe_device_array(name: str, array: object) -> None:
    if interface := getattr(array, "__cuda_array_interface__", None):
        dtype = np.dtype(interface["typestr"])
        describe(name, interface["data"][0], dtype, interface["shape"], interface.get("strides"))


class Loan:
    """The tensors of one launch. Those that share memory on the host share it on the device."""

    def __init__(self) -> None:
        self._copies: dict[int, int] = {}  # by the address of a tensor's storage

    def lend(self, name: str, value: Any) -> Any:
        """The same value, with copies in place of the tensors that it is or holds."""
        torch = sys.modules.get("torch")
        if torch is not None and isinstance(value, torch.Tensor):
            return self._copy(name, value)
        if isinstance(value, tuple | list):
            parts = [self.lend(f"{name}_{number}", part) for number, part in enumerate(value)]
            return type(value)(*parts) if hasattr(value, "_fields") else type(value)(parts)
        if torch is not None and isinstance(getattr(value, "base", None), torch.Tensor):  # a view that Triton has made
            if isinstance(value, np.ndarray):
                return value
            view = copy.copy(value)
            view.base = self._copy(name, value.base)
            return view
        describe_device_array(name, value)
        return value

    def _copy(self, name: str, tensor: Any) -> OnTheDevice:
        storage = tensor.untyped_storage()
        start = storage.data_ptr()
        if storage.nbytes() > 0 and start not in self._copies:
            driver.current_device()
            self._copies[start] = driver.ask("warploom_borrow", c_void_p(start), c_size_t(storage.nbytes()))
            describe(name, self._copies[start], tensor.dtype, tensor.shape, tensor.stride())
        return OnTheDevice(tensor, self._copies.get(start, start) - start)

    def take_back(self) -> None:
        with contextlib.ExitStack() as stack:  # all come back, even if the first reports the kernel's fault
            for start, address in self._copies.items():
                stack.callback(driver.call, "warploom_return", c_void_p(address), c_void_p(start))


@contextlib.contextmanager
def launching() -> Iterator[Loan]:
    driver.count_launch()
    loan = Loan()
    try:
        yield loan
    finally:
        loan.take_back()
