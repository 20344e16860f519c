"""Speed and memory, as ratios within one run: simulator.py BIN_FOLDER. Needs Debian's oclgrind."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
CASES = HERE.parent / "reference" / "cases"
MODES = {
    "default": ([], 20),
    "plain": (["--timing", "off", "--checks", "off"], 150),
    "checked": (["--timing", "off"], 50),
    "timed": (["--timing", "full", "--checks", "off"], 20),
}
# For Oclgrind: the global size, the local size, each buffer's floats, and the last argument.
JOBS = {
    "vec_add_1m": ("1048576 1 1", "256 1 1", [1 << 20] * 3, "<size=4> 1048576"),
    "matmul_tiled": ("256 256 1", "16 16 1", [65536] * 3, "<size=4> 256"),
    "reduce_sequential": ("262144 1 1", "256 1 1", [262144, 1024], ""),
}


def measure(command, repeats=7):
    """The least seconds of some whole runs, and the peak bytes of the last."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        times.append(time.perf_counter() - start)
        if status:
            sys.exit(f"failed: {command}")
    return min(times), usage.ru_maxrss * 1024


def oclgrind(name, folder):
    grid, block, buffers, last = JOBS[name]
    lines = [str(HERE / "kernels.cl"), name, grid, block, *(f"<size={4 * n} fill=1>" for n in buffers), last]
    (folder / "job.sim").write_text("\n".join(lines) + "\n")
    return measure(["oclgrind-kernel", "--num-threads", "1", folder / "job.sim"], 1)[0]


def main(programs, folder):
    def warploom(case, *flags, repeats=7):
        return measure([programs / "warploom", "run", case, "--json", "--threads", "1", *flags], repeats)

    ratios = {mode: [] for mode in MODES}
    print(f"{'':18} {'Oclgrind':>9} " + "".join(f"{mode:>17}" for mode in MODES) + "   native C++")
    for name in JOBS:
        slow, native = oclgrind(name, folder), measure([programs / "warploom-native", name])[0]
        row = f"{name:18} {slow:8.2f}s "
        for mode, (flags, _) in MODES.items():
            seconds = warploom(CASES / f"{name}.toml", *flags)[0]
            ratios[mode].append(slow / seconds)
            row += f"{1000 * seconds:8.1f} ms {slow / seconds:4.0f}x"
        print(f"{row} {1000 * native:6.1f} ms {slow / native:.0f}x")
    results = [
        (f"{mode}, times Oclgrind", statistics.geometric_mean(ratios[mode]), MODES[mode][1], 1) for mode in MODES
    ]

    large = CASES / "vec_add_16m.toml"
    tenth = folder / "tenth.toml"
    text = large.read_text().replace("16777216", "1677568").replace("65536", "6553")
    tenth.write_text(text.replace("../kernels", str(CASES.parent / "kernels")))
    seconds, peak = warploom(large, *MODES["plain"][0], repeats=3)
    results += [
        ("memory over buffers, plain", peak / (12 << 24), 1.5, -1),
        ("memory over buffers, checked", warploom(large, *MODES["checked"][0], repeats=1)[1] / (12 << 24), 4, -1),
        ("time for ten times the work", seconds / warploom(tenth, *MODES["plain"][0])[0], 11, -1),
        ("seconds for a million threads", warploom(CASES / "vec_add_1m.toml", repeats=3)[0], 0.5, -1),
        ("seconds for a 512 tile matmul", warploom(HERE / "tile_matmul.toml", repeats=3)[0], 1, -1),
    ]
    scalar = 32 * warploom(CASES / "matmul_tiled.toml", repeats=3)[0]
    for name in ("mma", "wgmma"):
        results.append((f"{name}, times scalar code", scalar / warploom(HERE / f"by_{name}.toml", repeats=3)[0], 20, 1))
    for what, figure, target, way in results:
        print(f"{what:32} {figure:7.2f}  target {target}{'' if way * (figure - target) >= 0 else '  MISSED'}")
    return any(way * (figure - target) < 0 for _, figure, target, way in results)


if __name__ == "__main__":
    if not shutil.which("oclgrind-kernel"):
        sys.exit("this benchmark needs Oclgrind: apt install oclgrind")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1]), Path(scratch)))
