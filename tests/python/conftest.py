import os

import pytest


@pytest.fixture(autouse=True)
def on_a_bare_server(tmp_path, monkeypatch):
    """With no display, and in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TRITON_DEFAULT_FP_FUSION", "1")
    if cache := os.environ.get("WARPLOOM_CACHE"):
        monkeypatch.setenv("TRITON_CACHE_DIR", os.path.join(cache, "triton"))
        monkeypatch.setenv("PYCUDA_CACHE_DIR", cache)
