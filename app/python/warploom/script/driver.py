"""Our stand-in for NVIDIA's driver. Once it is loaded, any library that asks for libcuda.so.1 gets it."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_float, c_int, c_int64, c_size_t, c_void_p

library: ctypes.CDLL
launches = 0  # that the hooks have seen


def load(path: str) -> None:
    global library
    library = ctypes.CDLL(path)
    library.warploom_lag_of_clocks.restype = c_int64
    unbuffered = 2
    c = ctypes.CDLL(None)
    c.setvbuf(c_void_p.in_dll(c, "stdout"), None, unbuffered, c_size_t(0))


def call(name: str, *arguments: object) -> None:
    """Raises RuntimeError, as torch does, unless the call succeeds."""
    if (code := getattr(library, name)(*arguments)) != 0:
        words = c_char_p()
        library.cuGetErrorString(code, byref(words))
        raise RuntimeError(f"CUDA error: {(words.value or b'unknown error').decode()}")


def ask(name: str, *arguments: object) -> int:
    """For a call that gives a number or a handle through its first argument."""
    answer = c_size_t()
    call(name, byref(answer), *arguments)
    return answer.value


def use_device(device: int) -> None:
    call("cuInit", 0)
    call("cuCtxSetCurrent", c_void_p(ask("cuDevicePrimaryCtxRetain", device)))


def current_device() -> int:
    """Like the runtime API, this gives the thread a context if it has none."""
    call("cuInit", 0)
    if ask("cuCtxGetCurrent") == 0:
        use_device(0)
    return ask("cuCtxGetDevice")


def milliseconds_between(start: c_void_p, end: c_void_p) -> float:
    answer = c_float()
    call("cuEventElapsedTime", byref(answer), start, end)
    return answer.value


def milliseconds_of(work: Callable[[], object]) -> float:
    """The simulated time of the kernels that `work` launches, which is the same every time. NaN if there are none."""
    current_device()
    start, end = (c_void_p(ask("cuEventCreate", 0)) for _ in range(2))
    launches_before = launches
    call("cuCtxSynchronize")
    call("cuEventRecord", start, None)
    work()
    call("cuEventRecord", end, None)
    call("cuCtxSynchronize")
    return milliseconds_between(start, end) if launches > launches_before else float("nan")


def count_launch() -> None:
    global launches
    launches += 1


def hand_over(cubin: bytes, ptx: str) -> None:
    call("warploom_hand_over", cubin, ptx.encode())


def name_kernel(symbol: str, name: str) -> None:
    call("warploom_name_kernel", symbol.encode(), name.encode())


def describe(address: int, name: str, element: str, shape: Sequence[int]) -> None:
    """Has findings and views speak of the buffer at that address as an array with this name."""
    sizes = (c_int64 * len(shape))(*shape)
    call("warploom_describe", c_void_p(address), name.encode(), element.encode(), sizes, c_int(len(shape)))
