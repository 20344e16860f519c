import os
import signal
import threading

import numpy as np
import pytest

import warploom

SOURCE = """
__global__ void pick(const float* in, float* out, int n, int stride, double scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = scale * in[i * stride];
}
struct Pair { int first; float second; };
extern "C" __global__ void plain(long long* out, long long big, Pair pair) { *out = big + pair.first * pair.second; }
template <typename T> __global__ void add(T* sum, const T* more) { sum[threadIdx.x] += more[threadIdx.x] * FACTOR; }
__global__ void spin(volatile int* count) { while (true) ++*count; }
"""


def kernel(name):
    return warploom.compile(SOURCE, name, defines={"FACTOR": 3})


@pytest.fixture(scope="module")
def pick():
    return kernel("pick")


def test_a_launch_gives_outputs_figures_lines_and_findings(pick):
    values, out = np.arange(256, dtype=np.float32), np.zeros((4, 8), np.float32)
    result = pick.launch(1, 32, values, out, 32, 8, 0.5)
    assert np.array_equal(result.outputs["out"], values[::8].reshape(4, 8) / 2)
    assert not out.any()
    assert result.figures["global_load_sectors"] == 32
    assert {it.line: it.counters["global_load_sectors"] for it in result.lines}[4] == 32
    assert [(it.kind, it.line) for it in result.findings if it.severity == "warning"] == [("wasted_sectors", 4)]
    assert result.measured is None


def test_a_trace_loads_as_it_was_saved(pick):
    result = pick.launch(1, 32, np.ones(32, np.float32), np.zeros(32, np.float32), 32, 1, 2, model="t4")
    result.save("saved.wlt")
    loaded = warploom.load("saved.wlt")
    assert (loaded.figures, loaded.report) == (result.figures, result.report)
    assert "T4" in loaded.report
    assert (loaded.outputs["out"] == 2).all()


def test_templates_structs_aliases_and_dlpack():
    class Foreign:
        array = np.arange(8, dtype=np.int16)[::2]
        __dlpack__, __dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    both = Foreign()
    assert kernel("add<short>").launch(1, 4, both, both).outputs["sum"].tolist() == [0, 8, 16, 24]
    pair = np.array((3, 2.0), "i4, f4")[()]
    assert kernel("plain").launch(1, 1, np.zeros(1, np.int64), 1 << 20, pair).outputs["out"] == (1 << 20) + 6


def test_a_fault_is_a_finding(pick):
    result = pick.launch(1, 32, None, np.zeros(32, np.float32), 32, 1, 1.0)
    assert [(it.kind, it.line) for it in result.errors] == [("out_of_bounds", 4)]


def test_mistakes_are_exceptions(pick):
    values = np.zeros(32, np.float32)
    with pytest.raises(warploom.CompileError, match="kernel.cu.*1.*missing"):
        warploom.compile("__global__ void broken() { missing; }")
    with pytest.raises(TypeError, match="in points to float32, but the array holds float64"):
        pick.launch(1, 32, np.zeros(32), values, 32, 1, 1.0)
    with pytest.raises(TypeError, match="n takes int32, not float"):
        pick.launch(1, 32, values, values, 3.5, 1, 1.0)
    with pytest.raises(OverflowError):
        pick.launch(1, 32, values, values, 1 << 31, 1, 1.0)
    with pytest.raises(TypeError, match="takes 5 arguments"):
        pick.launch(1, 32, values)
    with pytest.raises(warploom.Error, match="2,?000"):
        pick.launch(1, 2000, values, values, 32, 1, 1.0)


def test_with_no_gpu_nothing_is_called_measured(pick, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with pytest.raises(warploom.GpuError):
        pick.launch(1, 32, np.zeros(32, np.float32), np.zeros(32, np.float32), 32, 1, 1.0, gpu=True)


def test_ctrl_c_stops_a_run():
    # A program that is started in the background ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    spin = kernel("spin")
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        spin.launch(1, 32, np.zeros(1, np.int32), max_instructions=10**12)


def test_pictures_need_no_display(pick):
    result = pick.launch(1, 32, np.zeros(64, np.float32), np.zeros(32, np.float32), 32, 2, 1.0)
    memory, mapping = (result.picture(view).png for view in ("memory", "mapping"))
    assert memory.startswith(b"\x89PNG") and memory != mapping
