import subprocess
import sys
from pathlib import Path

import pytest

import warploom

SCRIPTS = Path(__file__).parent / "scripts"


def python_m_warploom(*words):
    return subprocess.run([sys.executable, "-m", "warploom", *words], capture_output=True, text=True, input="typed")


def run(library, case):
    result = warploom.run_program(SCRIPTS / f"with_{library}.py", [case])
    assert result.exit_status == 0, result.report
    return result


def place_of(library, text):
    lines = (SCRIPTS / f"with_{library}.py").read_text().splitlines()
    return f"with_{library}.py", next(number for number, line in enumerate(lines, 1) if text in line)


@pytest.mark.parametrize(
    "library, element",
    [("triton", "x[100]"), ("numba", "values[32]"), ("cutile", "values[60]"), ("pycuda", "values[64]")],
)
def test_an_access_out_of_bounds_is_named_at_its_line(library, element):
    result = run(library, "planted")
    for found in (result.errors, result.launch(1).errors):
        assert [(it.kind, it.file, it.line) for it in found] == [("out_of_bounds", *place_of(library, " planted"))]
        assert element in found[0].message


def test_triton():
    result = run("triton", "correct")
    assert [it for it in result.findings if it.severity != "note"] == []
    launches = [it for it in result.json["events"] if it["kind"] == "launch"]
    assert (launches[0]["label"], launches[0]["file"], launches[0]["line"]) == ("add", *place_of("triton", "add[(4,)]"))
    normalise = result.launch(3)
    assert normalise.outputs["out"].shape == (8, 500)
    loads = [(it.file, it.line) for it in normalise.lines if it.counters["global_load_requests"]]
    assert loads == [place_of("triton", "row = tl.load")]
    assert {it.file for it in normalise.lines} == {"with_triton.py"}
    assert normalise.picture("tile").png


def test_tuning_sees_simulated_time():
    tuned = run("triton", "tuned")
    assert [it["name"] for it in tuned.json["kernels"]] == ["gather<32, 4 warps>", "gather<1, 4 warps>"]
    chosen, times = tuned.output.splitlines()
    first, second, of_torch = times.split()
    assert chosen == "{'STEP': 1}"
    assert float(first) == pytest.approx(float(second)) and 0.001 < float(first) < 0.02
    assert of_torch == "nan"
    assert run("cutile", "tuned").output == "32\n"


def test_numba():
    result = run("numba", "correct")
    warned = [(it.kind, it.file, it.line) for it in result.findings if it.severity != "note"]
    assert warned == [("bank_conflicts", *place_of("numba", "conflicts"))]
    assert [it["name"] for it in result.json["kernels"]] == ["transpose"]
    assert "columns" in [it["label"] for it in result.json["events"] if it["kind"] == "allocate"]
    assert 1e6 * float(result.output) >= result.figures["to_device_microseconds"] / 2


def test_numba_links_cuda_and_waits_for_the_grid():
    assert run("numba", "linked").errors == []


def test_cutile():
    result = run("cutile", "correct")
    assert result.findings == []
    assert result.launch(1).figures["load_sectors"] == 4 * 4 * 32 * 32 * 2 // 32
    assert result.picture("tile").png


def test_torch_rounds_products_as_tensor_cores_do():
    assert run("cutile", "rounding").findings == []


def test_cutile_masks_ragged_tiles_unless_it_is_told_not_to():
    unchecked, outside = run("cutile", "ragged").findings
    assert (unchecked.severity, outside.severity) == ("error", "warning")
    assert "Tile block 1" in unchecked.message and "check_bounds" in unchecked.message
    assert "Tile block 2" in outside.message and "wholly outside" in outside.message


def test_pycuda():
    result = run("pycuda", "correct")
    assert [it for it in result.findings if it.severity != "note"] == []
    assert result.figures["bytes_to_host"] == 512


def test_a_scripts_words_streams_and_status_pass_through():
    Path("helper.py").write_text("status = 7")
    Path("plain.py").write_text("import sys, helper; print(__name__, sys.argv, input()); sys.exit(helper.status)")
    ended = python_m_warploom("--save", "out.wlt", "--report", "out.json", "plain.py", "--save", "two words")
    assert (ended.returncode, ended.stdout) == (7, "__main__ ['plain.py', '--save', 'two words'] typed\n")
    assert warploom.load("out.wlt").exit_status == 7 and Path("out.json").exists()


@pytest.mark.parametrize(
    "package, version, words",
    [
        ("cupy", "14.2", "CuPy cannot"),
        ("warp", "1.20", "NVIDIA Warp cannot"),
        ("triton", "2.0.0", "triton 2.0.0 has not"),
    ],
)
def test_refusals(package, version, words):
    folder = Path("site-packages")
    (folder / f"{package}-{version}.dist-info").mkdir(parents=True)
    (folder / f"{package}-{version}.dist-info/METADATA").write_text(f"Name: {package}\nVersion: {version}\n")
    (folder / f"{package}.py").write_text("print('it was imported')")
    Path("refused.py").write_text(f"import sys; sys.path.insert(0, {str(folder.resolve())!r}); import {package}")
    ended = python_m_warploom("refused.py")
    assert (ended.returncode, ended.stdout) == (2, "")
    assert words in ended.stderr
