"""The common parts of torch.cuda, over the simulated GPU."""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import c_void_p
from types import SimpleNamespace
from typing import Any

from . import driver

__all__ = [
    "Event",
    "Stream",
    "current_device",
    "current_stream",
    "default_stream",
    "device",
    "device_count",
    "get_device_capability",
    "get_device_name",
    "get_device_properties",
    "is_available",
    "is_bf16_supported",
    "is_current_stream_capturing",
    "set_device",
    "set_stream",
    "stream",
    "synchronize",
]

# torch's names for some of the driver's attributes
_PROPERTIES = {
    "major": 75,
    "minor": 76,
    "multi_processor_count": 16,
    "max_threads_per_multi_processor": 39,
    "regs_per_multiprocessor": 82,
    "shared_memory_per_block": 8,
    "shared_memory_per_block_optin": 97,
    "shared_memory_per_multiprocessor": 81,
    "L2_cache_size": 38,
    "warp_size": 10,
}
_NON_BLOCKING = 1
_WITHOUT_TIMING = 2

current_device = driver.current_device


def _number_of(device: Any) -> int:
    current = current_device()
    if isinstance(device, int):
        return device
    number = str(device).partition(":")[2]
    return int(number) if number else current


def is_available() -> bool:
    return True


def is_current_stream_capturing() -> bool:
    return False


def is_bf16_supported(including_emulation: bool = True) -> bool:
    return including_emulation or get_device_capability() >= (8, 0)


def device_count() -> int:
    current_device()
    return driver.ask("cuDeviceGetCount")


def set_device(device: Any) -> None:
    driver.use_device(_number_of(device))


@contextlib.contextmanager
def device(device: Any) -> Iterator[None]:
    before = current_device()
    set_device(device)
    try:
        yield
    finally:
        set_device(before)


def get_device_name(device: Any = None) -> str:
    name = ctypes.create_string_buffer(256)
    driver.call("cuDeviceGetName", name, len(name), _number_of(device))
    return name.value.decode()


def get_device_properties(device: Any = None) -> SimpleNamespace:
    number = _number_of(device)
    figures = {name: driver.ask("cuDeviceGetAttribute", it, number) for name, it in _PROPERTIES.items()}
    memory = driver.ask("cuDeviceTotalMem_v2", number)
    return SimpleNamespace(name=get_device_name(number), total_memory=memory, **figures)


def get_device_capability(device: Any = None) -> tuple[int, int]:
    number = _number_of(device)
    major, minor = (driver.ask("cuDeviceGetAttribute", _PROPERTIES[it], number) for it in ("major", "minor"))
    return major, minor


def synchronize(device: Any = None) -> None:
    current_device()
    driver.call("cuCtxSynchronize")


class Event:
    def __init__(self, enable_timing: bool = False, blocking: bool = False) -> None:
        current_device()
        self.handle = c_void_p(driver.ask("cuEventCreate", 0 if enable_timing else _WITHOUT_TIMING))

    def record(self, stream: "Stream | None" = None) -> None:
        driver.call("cuEventRecord", self.handle, c_void_p((stream or current_stream()).cuda_stream))

    def wait(self, stream: "Stream | None" = None) -> None:
        (stream or current_stream()).wait_event(self)

    def query(self) -> bool:
        return bool(driver.library.cuEventQuery(self.handle) == 0)

    def synchronize(self) -> None:
        driver.call("cuEventSynchronize", self.handle)

    def elapsed_time(self, end_event: "Event") -> float:
        return driver.milliseconds_between(self.handle, end_event.handle)


class Stream:
    cuda_stream = 0

    def __init__(self, device: Any = None, priority: int = 0) -> None:
        current_device()
        self.cuda_stream = driver.ask("cuStreamCreateWithPriority", _NON_BLOCKING, priority)

    def __enter__(self) -> "Stream":
        _streams.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _streams.pop()

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        driver.call("cuStreamWaitEvent", c_void_p(self.cuda_stream), event.handle, 0)

    def wait_stream(self, stream: "Stream") -> None:
        self.wait_event(stream.record_event())

    def query(self) -> bool:
        return bool(driver.library.cuStreamQuery(c_void_p(self.cuda_stream)) == 0)

    def synchronize(self) -> None:
        current_device()
        driver.call("cuStreamSynchronize", c_void_p(self.cuda_stream))


_DEFAULT_STREAM = Stream.__new__(Stream)
_streams = [_DEFAULT_STREAM]  # the last is the current one


def default_stream(device: Any = None) -> Stream:
    return _DEFAULT_STREAM


def current_stream(device: Any = None) -> Stream:
    return _streams[-1]


def set_stream(stream: Stream) -> None:
    _streams[-1] = stream


def stream(stream: Stream | None) -> Stream:
    return stream or current_stream()
