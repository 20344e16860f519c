"""Makes the clocks that scripts time kernels with count simulated time during a CUDA call, and not the simulator's."""

import time
import timeit
from collections.abc import Callable

from . import driver


def _follow(name: str, machine: Callable[[], int]) -> None:
    def nanoseconds() -> int:
        return machine() - int(driver.library.warploom_lag_of_clocks())

    setattr(time, name + "_ns", nanoseconds)
    setattr(time, name, lambda: nanoseconds() / 1e9)


def follow() -> None:
    """time.monotonic stays as it is, since locks and child processes wait by it."""
    _follow("time", time.time_ns)
    _follow("perf_counter", time.perf_counter_ns)
    timeit.default_timer = time.perf_counter
    for timer in (timeit.Timer.__init__, timeit.timeit, timeit.repeat):
        timer.__defaults__ = tuple(time.perf_counter if callable(it) else it for it in timer.__defaults__ or ())
