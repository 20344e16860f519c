"""Speed and memory, as ratios within one run: simulator.py BIN_FOLDER. Needs Debian's oclgrind and pocl-opencl-icd."""

import os
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import opencl
from measuring import Figure, measure, report

HERE = Path(__file__).resolve().parent
CASES = HERE.parent / "reference" / "cases"
PLAIN = ["--timing", "off", "--checks", "off"]
MODES = {
    "default": ([], 60),
    "plain": (PLAIN, 400),
    "checked": (["--timing", "off"], 50),
    "timed": (["--timing", "full", "--checks", "off"], 20),
}
# For OpenCL: the global size, the local size, each buffer's floats, and the last argument.
JOBS = {
    "vec_add_1m": ((1 << 20, 1, 1), (256, 1, 1), [1 << 20] * 3, 1 << 20),
    "matmul_tiled": ((256, 256, 1), (16, 16, 1), [65536] * 3, 256),
    "reduce_sequential": ((262144, 1, 1), (256, 1, 1), [262144, 1024], None),
}


def warploom(case, *flags, threads=1, repeats=7):
    return measure([PROGRAMS / "warploom", "run", case, "--json", "--threads", str(threads), *flags], repeats)


def oclgrind(name):
    grid, block, buffers, last = JOBS[name]
    lines = [str(HERE / "kernels.cl"), name, *(" ".join(map(str, shape)) for shape in (grid, block))]
    lines += [f"<size={4 * n} fill=1>" for n in buffers] + ([f"<size=4> {last}"] if last else [])
    (SCRATCH / "job.sim").write_text("\n".join(lines) + "\n")
    return measure(["oclgrind-kernel", "--num-threads", "1", SCRATCH / "job.sim"], 1).seconds


def changed(name, *replacements):
    text = (CASES / f"{name}.toml").read_text().replace("../kernels", str(CASES.parent / "kernels"))
    for pattern, replacement in replacements:
        text = re.sub(pattern, replacement, text)
    (SCRATCH / "changed.toml").write_text(text)
    return SCRATCH / "changed.toml"


def against_others():
    ratios = {mode: [] for mode in MODES}
    print(f"{'':18} {'Oclgrind':>9} " + "".join(f"{mode:>17}" for mode in MODES) + "   native C++")
    for name in JOBS:
        slow, native = oclgrind(name), measure([PROGRAMS / "warploom-native", name]).seconds
        times = {mode: warploom(CASES / f"{name}.toml", *flags).seconds for mode, (flags, _) in MODES.items()}
        row = "".join(f"{1000 * seconds:8.1f} ms {slow / seconds:4.0f}x" for seconds in times.values())
        print(f"{name:18} {slow:8.2f}s {row} {1000 * native:6.1f} ms {slow / native:.0f}x")
        for mode, seconds in times.items():
            ratios[mode].append(slow / seconds)
        # A run of one block has all the other work of the process.
        launch = times["plain"] - warploom(changed(name, (r"(?m)^grid = .*", "grid = 1")), *PLAIN).seconds
        pocl = opencl.least_seconds((HERE / "kernels.cl").read_text(), name, *JOBS[name])
        yield Figure(f"{name}: {1000 * launch:.1f} ms over PoCL's {1000 * pocl:.2f}", launch / pocl)
    for mode, (_, target) in MODES.items():
        yield Figure(f"{mode}, times Oclgrind", statistics.geometric_mean(ratios[mode]), least=target)


def on_threads():
    cores = len(os.sched_getaffinity(0))
    for kernel, outputs in (("smooth", 1 << 24), ("count", 1), ("total", 1)):
        flags = [HERE / "large.toml", "--set", f"variant={kernel}", "--set", f"outputs={outputs}"]
        alone = warploom(*flags, repeats=3).seconds
        yield Figure(f"two threads over one, {kernel}", alone / warploom(*flags, threads=2, repeats=3).seconds, 1.7)
    if cores >= 16:
        case = changed("matmul_tiled", ("65536", "4194304"), (r"grid = .*", "grid = [128, 128]"), ("256", "2048"))
        alone = warploom(case, repeats=1).seconds
        for threads, target in (2, 1.7), (16, 10):
            ratio = alone / warploom(case, threads=threads, repeats=1).seconds
            yield Figure(f"{threads} threads over one, matmul of 2048", ratio, target)


def memory():
    """This must come before PoCL is loaded, since a child starts with its parent's peak."""
    for megabytes in (40, 400):
        run = warploom(HERE / "large.toml", "--set", "variant=in_place", "--set", f"n={megabytes * 250_000}", repeats=1)
        yield Figure(f"memory over a buffer of {megabytes} MB, default", run.peak_bytes / megabytes / 1e6, most=2.5)
    large = warploom(CASES / "vec_add_16m.toml", *PLAIN, repeats=3)
    yield Figure("memory over buffers, plain", large.peak_bytes / (12 << 24), most=1.5)
    tenth = warploom(changed("vec_add_16m", ("16777216", "1677568"), ("65536", "6553")), *PLAIN)
    yield Figure("time for ten times the work", large.seconds / tenth.seconds, most=11)


def other_kinds():
    yield Figure("seconds for a 512 tile matmul", warploom(HERE / "tile_matmul.toml", repeats=3).seconds, most=1)
    scalar = 32 * warploom(CASES / "matmul_tiled.toml", repeats=3).seconds
    for name in ("mma", "wgmma"):
        yield Figure(f"{name}, times scalar code", scalar / warploom(HERE / f"by_{name}.toml", repeats=3).seconds)


if __name__ == "__main__":
    if not shutil.which("oclgrind-kernel"):
        sys.exit("this benchmark needs Oclgrind and PoCL: apt install oclgrind pocl-opencl-icd")
    PROGRAMS = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        SCRATCH = Path(folder)
        sys.exit(report([*memory(), *against_others(), *on_threads(), *other_kinds()]))
