from pathlib import Path

import nbclient
import nbformat
import pytest

import warploom
from warploom.notebook import run_cell


def test_the_tutorial_runs_and_shows_its_pictures():
    notebook = nbformat.read(Path(__file__).parents[2] / "docs/tutorial.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    printed = "".join(it.get("text", "") for it in outputs)
    kernel, program, script = (it.data["text/html"] for it in outputs if "data" in it)
    assert "256 sectors for 8 requests" in printed and "stride 1: 32 sectors" in printed
    assert "line 4: Thread 100 of block 1 reads in[2052]" in printed
    assert "wasted_sectors" in kernel and "1 4 9 16" in program and "cell.py:8" in script
    assert all(it.count("data:image/png") == 1 for it in (kernel, program, script))


def test_a_cell_with_no_launch_gets_a_guessed_one():
    names = {}
    run_cell("--model t4 --as=result", "__global__ void ones(int* out) { out[threadIdx.x] = 1; }", names)
    assert names["result"].json["simulated"]["device"] == "T4"
    assert names["result"].outputs["out"][0] == 1


def test_a_program_that_does_not_build_is_an_exception():
    with pytest.raises(warploom.CompileError, match="missing"):
        run_cell("", "int main() { return missing; }", {})
