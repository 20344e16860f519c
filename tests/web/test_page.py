"""The page in a real Chromium, served as a course site would serve it, and by `warploom serve`."""

import importlib
import json
import subprocess

import pytest
from conftest import ROOT, WARPLOOM, Window, static_host, warploom

RAGGED = "scenarios/04_ragged_tail/ragged_tail.toml"
GUARD = ROOT / "scenarios/exercises/1_guard"

STRIDES = """format = 2
title = "Strides"
source = "strides.cu"
grid = [1]
block = [32]
defines = { STRIDE = "stride" }
args = [{ name = "out", type = "i32", count = 1024 }, { name = "rounds", type = "i32", value = "rounds" }]
[params]
stride = { value = 1, choices = [1, 8] }
rounds = { value = 1, min = 1, max = 400000000 }
"""
KERNEL = """#if __CUDA_ARCH__ < 800
#error "too old for this"
#endif
__global__ void strides(volatile int* out, int rounds) {
  int place = threadIdx.x * STRIDE;
  for (int i = 0; i < rounds; ++i) out[place] = i;
}
"""


def exported(folder, *arguments):
    ended = warploom("export", "--web", folder, *arguments)
    assert ended.returncode == 0, ended.stderr
    return folder


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    with static_host(exported(tmp_path_factory.mktemp("course"), "--no-compile")) as host:
        yield host


@pytest.fixture(scope="module")
def teachers_site(tmp_path_factory):
    own = tmp_path_factory.mktemp("own")
    (own / "strides.toml").write_text(STRIDES)
    (own / "strides.cu").write_text(KERNEL)
    warploom("run", own / "strides.toml", "--set", "stride=8", "--save", own / "wide.wlt")
    return exported(tmp_path_factory.mktemp("site"), own, GUARD)


def test_the_first_lesson_takes_at_most_4_mb(window, course):
    address, sent = course
    sent.clear()
    window.open(address)
    assert window.shown["file"] == "host_and_device.toml"
    assert window.says("Step 1 of")
    assert sum(sent) <= 4_000_000


def test_a_lesson_is_stepped_through_and_remembered(window, course):
    window.open(f"{course[0]}#lesson=04_ragged_tail")
    while "Next lesson" not in window.shown["landmarks"]:
        assert not window.shown["problem"]
        window.click("Reveal" if "Reveal" in window.shown["landmarks"] else "Next")
    assert window.shown["step"] == window.shown["steps"] == 4
    window.page.wait_for_url("**/#lesson=04_ragged_tail&step=4")
    window.page.reload()
    assert window.settle()["step"] == 4
    assert "done 04_ragged_tail" in window.click("Lessons")["landmarks"]


def test_a_slider_simulates_what_was_never_recorded(window, course):
    window.open(f"{course[0]}#lesson=04_ragged_tail&step=4")
    n = int(window.click("slider n", across=0.83)["settings"]["n"])
    assert "measured.cycles" not in window.shown["figures"]
    settings = [f"--set={name}={value:g}" for name, value in window.shown["settings"].items()]
    native = json.loads(warploom("run", RAGGED, "--json", *settings).stdout)
    assert n > 500
    assert window.shown["figures"]["cycles"] == native["simulated"]["cycles"]

    window.page.wait_for_url(f"**set.n={n}*")
    window.page.reload()
    assert window.settle()["settings"]["n"] == n


def test_a_trace_is_downloaded_and_dropped(window, course):
    before = window.open(f"{course[0]}#lesson=04_ragged_tail&set.n=777&lang=zh")
    assert window.says("参差的尾部")
    window.click("export")
    with window.page.expect_download() as download:
        window.click("本次运行，存为轨迹…")
    window.open(f"{course[0]}#lesson=2")
    window.page.evaluate(
        """(bytes) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([new Uint8Array(bytes)], 'mine.wlt'));
          document.dispatchEvent(new DragEvent('drop', {dataTransfer}));
        }""",
        list(download.value.path().read_bytes()),
    )
    window.page.wait_for_function("describeWarploom().file == 'mine.wlt'")
    assert window.settle()["figures"]["cycles"] == before["figures"]["cycles"]


def test_a_teachers_site_has_what_its_controls_reach(window, teachers_site):
    with static_host(teachers_site) as (address, _):
        assert window.open(address)["figures"]["global_store_sectors"] == 4
        assert window.click("slider stride", across=0.95)["figures"]["global_store_sectors"] == 32
        window.click("SASS")
        assert window.says("STG.E")
        window.click("Debug")
        window.press("ArrowRight")
        assert window.says("Just before line 5")
        assert not window.open(f"{address}#lesson=strides&model=a100&as-written=1")["problem"]
        assert "too old for this" in window.open(f"{address}#lesson=strides&model=t4")["problem"]
        assert window.open(f"{address}#lesson=wide")["settings"]["stride"] == 8

        window.open(f"{address}#lesson=task")
        assert window.says("This does not pass yet")
        window.click("Edit")
        assert window.says("warploom serve")


def test_a_long_simulation_can_be_stopped(window, teachers_site):
    with static_host(teachers_site) as (address, _):
        x, y, width, _ = window.open(address)["landmarks"]["slider rounds"]
        window.page.mouse.click(x + width / 2, y)
        window.shown = window.page.wait_for_function("(it => it.landmarks.Stop && it)(describeWarploom())").json_value()
        assert "topped" in window.click("Stop")["problem"]


def test_an_exercise_is_solved_through_serve(window, teachers_site):
    with subprocess.Popen([WARPLOOM, "serve", teachers_site, "--port=0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            window.open(f"{server.stdout.readline().strip()}#lesson=task")
            window.click("Edit")
            assert not window.says("warploom serve")
            window.click("editor")
            window.press("Control+a")
            window.page.keyboard.type("__global__ void k() { oops; }")
            assert "error on line 1" in window.settle()["landmarks"]
            window.press("Control+a")
            window.press("Control+c")
            assert window.page.evaluate("navigator.clipboard.readText()") == "__global__ void k() { oops; }"
            window.paste((GUARD / "answer.cu").read_text())
            assert window.says("This passes")
        finally:
            server.terminate()


def test_the_canvas_follows_the_screen(browser, course):
    with browser.new_context(viewport={"width": 1000, "height": 600}, device_scale_factor=1.5) as context:
        window = Window(context.new_page())
        window.page.set_default_timeout(300_000)
        before = window.open(f"{course[0]}#lesson=2")["landmarks"]["?"][0]
        window.page.set_viewport_size({"width": 1200, "height": 600})
        assert window.settle()["landmarks"]["?"][0] == pytest.approx(before + 200, abs=1)
        assert window.page.evaluate("document.querySelector('canvas').width") == 1800


def test_a_browser_without_webgl_is_told(window, course):
    window.page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    window.page.goto(course[0])
    assert "WebGL 2" in window.page.inner_text("#cover")


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "not a site that Warploom made" in warploom("export", "--web", tmp_path, RAGGED).stderr
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_python_result_is_browsed(window, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "app/python")
    result = importlib.import_module("warploom").run(ROOT / RAGGED, {"n": 333})
    assert window.open(result.browse(opens_tab=False))["figures"]["cycles"] == result.figures["cycles"]
