"""Tests the zip under Wine: windows_test.py BUILD_FOLDER NVIDIA_FOLDER [unittest's arguments]. See ./dev test-windows.

The zip, the user's folders, the toolkit and the work all lie under a name with spaces and Chinese in it.
"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import tomllib
import unittest
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD, NVIDIA = (Path(sys.argv.pop(1)).resolve() for _ in range(2))
SCRATCH = tempfile.TemporaryDirectory()
HOME = Path(SCRATCH.name, "王 小明")
WORK = HOME / "my 作业"
LESSON = ROOT / "scenarios/04_ragged_tail/ragged_tail.toml"
EXERCISE = ROOT / "scenarios/exercises/1_guard"
WINE = {
    "WINEPREFIX": f"{SCRATCH.name}/wine",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
    "LC_ALL": "C.UTF-8",
}


def on_windows(word):
    return "Z:" + str(word).replace("/", "\\") if isinstance(word, Path) else word


def wine(*words, **how):
    return subprocess.run(words, env={**os.environ, **WINE}, capture_output=True, check=True, **how)


def command_for(words, variables):
    """By default it has NVIDIA's compilers, where `doctor` would have them put, and a cache of its own."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("WARPLOOM", "LANG"))}
    environment |= WINE | {name: on_windows(value) for name, value in variables.items()}
    return {"args": ["wine", *HOME.glob("warploom-*/bin/warploom.exe"), *map(on_windows, words)], "env": environment}


def windows(*words, **variables):
    done = subprocess.run(**command_for(words, variables), cwd=WORK, capture_output=True, timeout=300)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def native(*words):
    done = subprocess.run([BUILD / "bin/warploom", *words], cwd=WORK, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def setUpModule():
    WORK.mkdir(parents=True)
    (archive,) = BUILD.glob("warploom-*-windows-x86_64.zip")
    zipfile.ZipFile(archive).extractall(HOME)
    # Wine's own processes would otherwise start for each command, and hold its pipes open.
    Path(WINE["WINEPREFIX"]).mkdir()
    quiet = {"env": {**os.environ, **WINE}, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    subprocess.run(["wineserver", "--persistent"], **quiet)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"], **quiet)
    subprocess.run(["wine", "wineboot", "--init"], **quiet)
    for name in "APPDATA", "LOCALAPPDATA":
        wine("wine", "reg", "add", r"HKCU\Volatile Environment", "/f", "/v", name, "/d", on_windows(HOME / name))
    shutil.copytree(NVIDIA, HOME / "LOCALAPPDATA/Warploom/cuda", copy_function=os.symlink)


def pixels_of(png):
    """Rows of a picture, as the PNG has them: each pixel is given as a difference from its neighbours."""
    data, at = png.read_bytes(), 8
    packed = b""
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    return zlib.decompress(packed)


class SameAsOnLinux(unittest.TestCase):
    maxDiff = 3000

    def assert_same(self, *words, **variables):
        theirs, ours = native(*words), windows(*words, **variables)
        self.assertEqual(ours[0], theirs[0], ours[2])
        self.assertTrue(theirs[1], theirs[2])
        self.assertEqual(ours[1].splitlines(keepends=True), theirs[1].splitlines(keepends=True))

    def test_every_reference_case_from_code_compiled_on_linux(self):
        def both(case):
            theirs = native("run", case, "--json", "--prepare")
            cache = Path(os.environ["WARPLOOM_CACHE"])
            return theirs, windows("run", case, "--json", WARPLOOM_CACHE=cache, WARPLOOM_CUDA="nowhere")

        sets = ".", "hazards", "instructions", "objects", "tile", "tile_operations"
        cases = [case for it in sets for case in sorted((ROOT / "tests/reference" / it / "cases").glob("*.toml"))]
        self.assertGreater(len(cases), 100)
        with ThreadPoolExecutor(2) as pool:
            for case, (theirs, ours) in zip(cases, pool.map(both, cases), strict=True):
                with self.subTest(case.name):
                    self.assertEqual(ours[0], theirs[0], ours[2])
                    self.assertIn("format", json.loads(theirs[1]))
                    self.assertEqual(ours[1].splitlines(keepends=True), theirs[1].splitlines(keepends=True))

    def test_with_the_compilers_for_windows(self):
        """The first case of each source. With WARPLOOM_EVERY_CASE set, all of them."""
        seen = set()
        for case in [it for name in (".", "tile") for it in sorted(ROOT.glob(f"tests/reference/{name}/cases/*.toml"))]:
            source = tomllib.loads(case.read_text())["source"]
            if source not in seen or "WARPLOOM_EVERY_CASE" in os.environ:
                with self.subTest(case.name):
                    self.assert_same("run", case, "--json")
            seen.add(source)

    def test_names_with_spaces_and_chinese(self):
        (WORK / "头 文件").mkdir()
        (WORK / "头 文件/倍.h").write_text("__device__ int twice(int* a) { return 2 * a[threadIdx.x + 1]; }\n")
        source = '// 两倍，超出末尾\r\n#include <cuda_fp16.h>\r\n#include "头 文件/倍.h"\r\n'
        source += "__global__ void k(int* a, int* b) { b[threadIdx.x] = twice(a) + __half2int_rn(__half(a[0])); }\r\n"
        (WORK / "核 1.cu").write_bytes(source.encode("gb18030"))
        arguments = (
            'args = [{ name = "a", type = "i32", count = 32, init = "i" }, { name = "b", type = "i32", count = 32 }]'
        )
        (WORK / "试.toml").write_text(f'source = "核 1.cu"\ngrid = 1\nblock = 32\n{arguments}\n')
        self.assert_same("run", "试.toml", "--json")
        self.assert_same("run", "试.toml", "--lang", "zh")
        self.assertEqual(windows("run", WORK / "试.toml", "--save", WORK / "记 录.wlt")[0], 1)
        self.assertEqual(native("run", "记 录.wlt", "--json")[1], native("run", "试.toml", "--json")[1])
        (WORK / "头 文件/倍.h").write_text("\n__device__ int twice(int* a) { return missing; }\n")
        self.assertRegex(windows("run", "试.toml")[2], '头 文件/倍.h:2: error: identifier "missing"')

    def test_sweep_inspect_and_tile_threads(self):
        self.assert_same("sweep", LESSON, "n", "31,64")
        self.assert_same("inspect", EXERCISE / "task.toml", "--element", "y[5]", "--json")
        self.assert_same("run", min(ROOT.glob("tests/reference/tile/cases/*.toml")), "--tile-threads", "--json")

    def test_marking_a_folder(self):
        for student, source in ("张 三", "answer.cu"), ("李四", "starter.cu"):
            (WORK / "班" / student).mkdir(parents=True)
            shutil.copy(EXERCISE / source, WORK / "班" / student / "作业.cu")
        self.assert_same("check", EXERCISE / "task.toml", "班")

    def test_shot(self):
        self.assertEqual(windows("shot", LESSON, "-o", "图 1.png")[0], native("shot", LESSON, "-o", "linux.png")[0])
        ours, theirs = pixels_of(WORK / "图 1.png"), pixels_of(WORK / "linux.png")
        self.assertEqual(len(ours), len(theirs))
        drawn = [(a, b) for a, b in zip(ours, theirs, strict=True) if a or b]
        self.assertGreater(sum(a == b for a, b in drawn), 0.9 * len(drawn))


class OnlyOnWindows(unittest.TestCase):
    def test_long_has_four_bytes(self):
        (WORK / "long.cu").write_text(
            '__global__ void k() { if (threadIdx.x == 0) printf("<%d>", int(sizeof(long))); }'
        )
        self.assertIn("<4>", windows("run", "long.cu")[1])
        self.assertIn("<8>", native("run", "long.cu")[1])

    def test_doctor(self):
        said = windows("doctor")[1]
        self.assertRegex(said, r"compiler +found +NVRTC 13.4, .*王 小明")
        self.assertRegex(said, r"driver +missing")
        self.assertRegex(said, r"OpenGL +found")
        self.assertIn(on_windows(HOME / "LOCALAPPDATA/Warploom/cache"), said)
        target = re.escape(on_windows(HOME / "LOCALAPPDATA/Warploom/cuda"))
        self.assertRegex(windows("doctor", WARPLOOM_CUDA="nowhere")[1], f'python -m pip install .*"{target}" "nvidia-')

    def test_what_needs_linux_says_so(self):
        (WORK / "whole.cu").write_text("int main() {}")
        for words, wanted in (["exec", "whole.cu"], "WSL 2"), (["nvcc", "whole.cu"], "WSL 2"), (["serve"], "Linux"):
            status, _, said = windows(*words)
            self.assertEqual(status, 2)
            self.assertIn(wanted, said)

    def test_gpu_with_a_mock_of_the_driver(self):
        status, _, said = windows("run", EXERCISE / "task.toml", "--gpu")
        self.assertEqual(status, 3)
        self.assertIn("driver", said)
        (folder := HOME / "mock").mkdir()
        shutil.copy(*HOME.glob("warploom-*/bin/warploom-worker.exe"), folder)
        shutil.copy(ROOT / "build-windows/bin/nvcuda.dll", folder)
        _, report, said = windows(
            "run", EXERCISE / "task.toml", "--gpu", WARPLOOM_WORKER=folder / "warploom-worker.exe"
        )
        self.assertIn("Mock", report, said)

    def test_the_zip_has_licences_and_nothing_of_nvidias(self):
        (top,) = HOME.glob("warploom-*")
        self.assertEqual({path.name.split("-")[0].split(".")[0] for path in top.glob("bin/*")}, {"warploom"})
        self.assertEqual(list(top.rglob("*.dll")), [])
        self.assertGreater(len([it for it in top.glob("licences/*") if any(it.iterdir())]), 20)


class Window(unittest.TestCase):
    """The window keeps its size in its settings once it has drawn, and that tells how large it is."""

    def size_of_window(self, command, settings):
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text("format = 1\nwidth = 3000\nheight = 2000\n")
        with subprocess.Popen(**command) as window:
            try:
                for _ in range(1200):
                    if (kept := tomllib.loads(settings.read_text()))["width"] != 3000:
                        break
                    self.assertIsNone(window.poll())
                    time.sleep(0.1)
            finally:
                window.kill()
        return kept["width"], kept["height"]

    def test_it_fits_a_screen_of_1920_by_1080_at_150_percent(self):
        key = r"HKCU\Control Panel\Desktop"
        wine("wine", "reg", "add", key, "/f", "/v", "LogPixels", "/t", "REG_DWORD", "/d", "144")
        self.addCleanup(wine, "wine", "reg", "delete", key, "/f", "/v", "LogPixels")
        width, height = self.size_of_window(command_for([LESSON], {}), HOME / "APPDATA/Warploom/window.toml")
        self.assertTrue(1200 < width <= 1280 and 650 < height <= 720, (width, height))

    def test_it_fits_on_linux_too(self):
        command = {"args": [BUILD / "bin/warploom", LESSON], "env": {**os.environ, "XDG_CONFIG_HOME": str(HOME)}}
        self.assertEqual(self.size_of_window(command, HOME / "warploom/window.toml"), (1920, 1080))


if __name__ == "__main__":
    unittest.main()
