"""The engine in WebAssembly gives the native JSON, byte for byte."""

import os
import subprocess

import pytest
from conftest import ROOT, warploom

NODE = ROOT / ".env/emscripten/bin/node"


@pytest.mark.parametrize("folder", [".", "hazards", "instructions", "objects", "tile", "tile_operations"])
def test_reference_cases(folder):
    cases = sorted(path.relative_to(ROOT) for path in (ROOT / "tests/reference" / folder / "cases").glob("*.toml"))
    assert cases
    native = "".join(warploom("run", case, "--json", "--prepare").stdout for case in cases)
    cache = os.path.relpath(os.environ["WARPLOOM_CACHE"], ROOT)
    web = subprocess.run([NODE, "build-web/bin/report.js", cache, *cases], cwd=ROOT, capture_output=True, text=True)
    assert web.returncode == 0, web.stderr
    for number, (ours, theirs) in enumerate(zip(web.stdout.splitlines(), native.splitlines(), strict=True), 1):
        assert ours == theirs, f"line {number}"
