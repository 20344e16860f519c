import sys
import time

import numpy as np
from numba import cuda, float32


@cuda.jit
def transpose(rows, columns):
    tile = cuda.shared.array((32, 32), float32)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    tile[y, x] = rows[y, x]
    cuda.syncthreads()
    columns[y, x] = tile[x, y]  # conflicts


@cuda.jit
def shift(values, out):
    i = cuda.grid(1)
    out[i] = values[i + 1]  # planted


triple = cuda.declare_device(
    "triple",
    "int32(int32)",
    link=cuda.CUSource('extern "C" __device__ int triple(int* r, int x) { *r = 3 * x; return 0; }'),
)


@cuda.jit
def reverse(values, out):
    i = cuda.grid(1)
    values[i] = triple(i)
    cuda.cg.this_grid().sync()
    out[i] = values[63 - i]


def linked():
    reverse[2, 32](np.zeros(64, np.int32), out := np.zeros(64, np.int32))
    assert (out == 3 * np.arange(64)[::-1]).all()


def correct():
    rows = np.arange(1024, dtype=np.float32).reshape(32, 32)
    columns = cuda.device_array_like(rows)
    transpose[1, (32, 32)](cuda.to_device(rows), columns)
    assert (columns.copy_to_host() == rows.T).all()
    globals()["held at exit"] = columns
    start = time.perf_counter()
    cuda.to_device(np.zeros(1 << 26, np.uint8))
    print(time.perf_counter() - start)


def planted():
    shift[1, 32](np.zeros(32), np.zeros(32))


globals()[sys.argv[1]]()
