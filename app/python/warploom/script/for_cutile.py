"""cuTile Python: Tile IR in place of a cubin, torch's tensors, and tuning by simulated time."""

import inspect
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from cuda import tile
from cuda.tile import _compile
from cuda.tile.tune import _tune

from . import arrays, driver, lines
from .libraries import wrap

_BYTECODE_VERSION = "13.4"  # the latest that the tile interpreter reads
_MAJOR, _MINOR = 75, 76  # the driver's attributes for a compute capability


def _compile_kernel(kernel: Any, signature: Any, context: Any, capability: Sequence[int] | None = None) -> Any:
    device = driver.current_device()
    capability = capability or [driver.ask("cuDeviceGetAttribute", part, device) for part in (_MAJOR, _MINOR)]
    made = _compile.compile_tile(
        kernel._annotated_function,
        (signature,),
        _compile.format_sm_arch(*capability),
        kernel._compiler_options,
        context,
        _compile.parse_bytecode_version(_BYTECODE_VERSION),
        return_bytecode=True,
        return_cubin=False,
        debug_info="line",
    )
    bytecode = bytes(made.bytecode)
    lines.share(kernel._pyfunc.__code__.co_filename)
    for module in list(sys.modules.values()):
        path = vars(module).get("__file__") if inspect.ismodule(module) else None
        if isinstance(path, str) and os.fsencode(path) in bytecode:
            lines.share(path)
    symbol = made.kernel_signatures[0].symbol
    driver.name_kernel(symbol, kernel._pyfunc.__name__)
    return bytecode, symbol, None, tuple(made.library_lifecycle_providers)


@wrap(tile, "launch")
def _launch(plain: Callable[..., None], stream: Any, grid: Any, kernel: Any, arguments: Any, **keywords: Any) -> None:
    driver.current_device()
    names = [*inspect.signature(kernel._pyfunc).parameters, *["argument"] * len(arguments)]
    with arrays.launching() as loan:
        lent = tuple(map(loan.lend, names, arguments))
        plain(getattr(stream, "cuda_stream", stream), grid, kernel, lent, **keywords)


def _time_candidate(candidate: Any, stream: Any, samples: int) -> None:
    """One launch stands for all the samples, since each would take the same time."""
    arguments = candidate.get_args()
    time = driver.milliseconds_of(lambda: tile.launch(0, candidate.grid, candidate.kernel, arguments))
    for _ in range(samples):
        candidate._add_sample(1000 * time)


tile.kernel._compile = _compile_kernel
_tune._TimingCandidate.warmup = lambda *_: None
_tune._TimingCandidate.run_benchmark = _time_candidate
