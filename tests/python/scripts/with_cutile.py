import contextlib
import sys

import cuda.tile as ct
import torch


@ct.kernel
def multiply(a, b, c, side: ct.Constant[int]):
    total = ct.zeros((side, side), ct.float32)
    for k in range(ct.num_tiles(a, 1, (side, side))):
        total = ct.mma(ct.load(a, (ct.bid(0), k), (side, side)), ct.load(b, (k, ct.bid(1)), (side, side)), total)
    ct.store(c, (ct.bid(0), ct.bid(1)), total)


@ct.kernel
def unchecked(values, out):
    i = ct.arange(64, dtype=ct.int32)
    tile = ct.gather(values, i, check_bounds=False)  # planted
    ct.store(out, (0,), tile)


@ct.kernel
def copy(values, out, checks: ct.Constant[bool]):
    ct.store(out, (ct.bid(0),), ct.load(values, (ct.bid(0),), (64,), check_bounds=checks))  # ragged


def ragged():
    values, out = torch.rand(100), torch.empty(100)
    ct.launch(0, (2,), copy, (values, out, True))
    assert torch.equal(values, out)
    ct.launch(0, (3,), copy, (values, out, True))
    with contextlib.suppress(RuntimeError):
        ct.launch(0, (2,), copy, (values, out, False))


def correct():
    a, b = (torch.randint(-3, 4, (64, 64), device="cuda").bfloat16() for _ in range(2))
    c = torch.zeros(64, 64).cuda()
    assert a.is_cuda and torch.cuda.get_device_capability() == (9, 0)
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    ct.launch(torch.cuda.current_stream(), (2, 2), multiply, (a, b.T, c, 32))
    end.record()
    torch.cuda.synchronize()
    assert torch.equal(c, a.float() @ b.T.float())
    assert 0 < start.elapsed_time(end) < 0.1


def rounding():
    torch.manual_seed(1)
    a, b, c = torch.randn(64, 512).half(), torch.randn(512, 64).half(), torch.empty(64, 64)
    ct.launch(0, (1, 1), multiply, (a, b, c, 64))
    torch.testing.assert_close(c.half(), a @ b)
    nearly_one = torch.full((2, 2), 1 + 2**-12)
    assert (nearly_one @ nearly_one)[0, 0] > 2
    torch.set_float32_matmul_precision("high")
    assert (nearly_one @ nearly_one)[0, 0] == 2


def tuned():
    a, c = torch.ones(256, 256, device="cuda"), torch.empty(256, 256, device="cuda")
    stream = torch.cuda.current_stream()
    found = ct.tune.exhaustive_search(
        [8, 32], stream, lambda side: (256 // side,) * 2, multiply, lambda side: (a, a, c, side), quiet=True
    )
    print(found.best.config)


def planted():
    ct.launch(0, (1,), unchecked, (torch.ones(60, device="cuda"), torch.empty(64, device="cuda")))


globals()[sys.argv[1]]()
