import sys

import torch
import triton
import triton.language as tl

DEVICE = triton.runtime.driver.active.get_active_torch_device()


@triton.jit
def add(x, y, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(x + i, mask=i < n) + tl.load(y + i, mask=i < n), mask=i < n)


@triton.jit
def normalise(rows, out, n, BLOCK: tl.constexpr):
    j = tl.arange(0, BLOCK)
    row = tl.load(rows + tl.program_id(0) * n + j, mask=j < n, other=0)
    tl.store(out + tl.program_id(0) * n + j, row / tl.sum(row, 0), mask=j < n)


@triton.autotune([triton.Config({"STEP": 32}), triton.Config({"STEP": 1})], key=[])
@triton.jit
def gather(x, out, STEP: tl.constexpr):
    i = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    tl.store(out + i, tl.load(x + i * STEP))


@triton.jit
def unmasked(x, out, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)
    value = tl.load(x + i)  # planted
    tl.store(out + i, value)


def correct():
    x, y = torch.rand(1024, device=DEVICE), torch.rand(1024, device="cuda")
    add[(4,)](x, y, out := torch.empty_like(x), 1024, BLOCK=256)
    assert torch.equal(out, x + y)
    add[(2,)](x[512:], y, x, 512, BLOCK=256)  # two views of one tensor
    assert torch.equal(x[:512], x[512:] + y[:512])
    rows = torch.rand(8, 500, device=DEVICE)
    normalise[(8,)](rows, out := torch.empty_like(rows), 500, BLOCK=512)
    torch.testing.assert_close(out, rows / rows.sum(1, keepdim=True))


def tuned():
    x, out = torch.ones(32 * 4096), torch.empty(4096)
    gather[(4,)](x, out)
    print(gather.best_config.kwargs)
    print(*(triton.testing.do_bench(lambda: gather[(4,)](x, out)) for _ in range(2)), triton.testing.do_bench(x.sum))


def planted():
    unmasked[(1,)](torch.ones(100, dtype=torch.float64), torch.empty(128, dtype=torch.float64), BLOCK=128)


globals()[sys.argv[1]]()
