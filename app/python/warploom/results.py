"""What a run leaves, as plain objects. Each result keeps its trace in a folder that goes when it does."""

import dataclasses
import functools
import json
import shutil
import tempfile
import weakref
import webbrowser
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import engine
from .engine import Word
from .errors import CompileError, Error
from .pictures import Picture, as_html

_PROGRAMS_START = b"WARPLOOM\2\0\0\0"  # of a trace


@dataclasses.dataclass(frozen=True)
class Finding:
    kind: str  # "out_of_bounds"
    severity: str  # "error", "warning" or "note"
    file: str
    line: int
    message: str


@dataclasses.dataclass(frozen=True)
class Line:
    file: str
    line: int
    counters: dict[str, int]
    warp_cycles: dict[str, int]  # by what the warps waited for


def _figures_of(side: Mapping[str, Any]) -> dict[str, float]:
    parts = (side, side["counters"], side["asynchronous"], side["tile_traffic"], side["timing"])
    return {name: value for part in parts for name, value in (part or {}).items() if type(value) in (int, float)}


class _Traced:
    json: dict[str, Any]  # all that `warploom run --json` or `warploom exec --report` says
    views: Sequence[str]  # that a notebook shows

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="warploom-"))
        self._trace = self._folder / "trace.wlt"
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    @property
    def findings(self) -> list[Finding]:
        """The worst come first."""
        names = [field.name for field in dataclasses.fields(Finding)]
        return [Finding(*(it[name] for name in names)) for it in self.json["findings"]]

    @property
    def errors(self) -> list[Finding]:
        return [it for it in self.findings if it.severity == "error"]

    @property
    def report(self) -> str:
        raise NotImplementedError

    def save(self, path: Word) -> None:
        """Writes a trace, which `load` and the window can open."""
        if Path(path).suffix != ".wlt":
            raise Error(f"the name of a trace must end in .wlt, and {path} does not")
        shutil.copyfile(self._trace, path)

    def picture(self, view: str = "overview", size: tuple[int, int] = (1400, 800), **options: object) -> Picture:
        """One of the window's views. It needs no display. The options are those of `warploom shot`."""
        path = self._folder / "picture.png"
        flags = engine.flags({"view": view, "size": "{}x{}".format(*size), "theme": "light", **options})
        engine.ask("shot", self._trace, "-o", path, *flags)
        return Picture(view, path.read_bytes())

    def open(self) -> None:
        """Shows it in the window, and returns when that is closed."""
        engine.ask(self._trace)

    def browse(self, opens_tab: bool = True) -> str:
        """Shows it in the window's web page, whose link this returns. That works for as long as the result is kept."""
        site = Path(tempfile.mkdtemp(dir=self._folder))
        engine.ask("export", self._trace, "--web", site, "--no-compile")
        server, link = engine.serve(site)
        weakref.finalize(self, server.terminate)
        if opens_tab:
            webbrowser.open(link)
        return link

    def __repr__(self) -> str:
        return self.report

    def _repr_html_(self) -> str:
        try:
            return as_html(self.report, [self.picture(view) for view in self.views])
        except Error as error:
            return as_html(f"{self.report}\n\n{error}", [])


class Result(_Traced):
    """One launch of a kernel."""

    views: Sequence[str] = ("overview",)

    def __init__(self, file: Word, flags: Sequence[str] = (), folder: Word | None = None) -> None:
        super().__init__()
        self._flags = [it for it in flags if it.startswith("--max-")]
        self.json = json.loads(engine.ask("run", file, "--json", "--save", self._trace, *flags, folder=folder))

    @functools.cached_property
    def report(self) -> str:
        return engine.ask("run", self._trace, *self._flags).rstrip()

    @functools.cached_property
    def outputs(self) -> dict[str, NDArray[Any]]:
        """Each buffer after the launch, by its name. A trace does not keep them, so the kernel runs again."""
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        engine.ask("run", self._trace, "--outputs", folder, "--timing=off", *self._flags)
        return read_outputs(folder, self.json)

    @property
    def figures(self) -> dict[str, float]:
        """As simulated: "cycles", "global_load_sectors", and so on."""
        return _figures_of(self.json["simulated"])

    @property
    def measured(self) -> dict[str, float] | None:
        """The same from a real GPU, if one ran the kernel."""
        return _figures_of(self.json["measured"]) if self.json["measured"] else None

    @property
    def lines(self) -> list[Line]:
        lines = self.json["simulated"]["lines"] or ()
        return [Line(it["file"], it["line"], it["counters"], it["warp_cycles"] or {}) for it in lines]

    @property
    def printed(self) -> str:
        return str(self.json["simulated"]["printed"])


def read_outputs(folder: Path, report: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
    return {name: np.load(folder / f"{name}.npy") for name in report["simulated"]["buffers"]}


class ProgramResult(_Traced):
    """One run of a whole program, or of a Python script."""

    def __init__(self, words: Sequence[Word], arguments: Sequence[str] = (), folder: Word | None = None) -> None:
        super().__init__()
        report = self._folder / "report.json"
        flags = ("--quiet", "--save", self._trace, "--report", report)
        ended = engine.attempt("exec", *words, *flags, "--", *arguments, folder=folder)
        if not report.exists():
            raise (CompileError if "error" in ended.stderr else Error)(engine.complaint(ended))
        self.json = json.loads(report.read_text(encoding="utf-8"))
        self.output = ended.stdout
        self._complaints = ended.stderr
        self.views = ("host", "overview") if any(it.get("is_kept") for it in self.json["events"]) else ("host",)

    @functools.cached_property
    def report(self) -> str:
        """What the program printed, and then what Warploom says of it."""
        summary = engine.attempt("exec", self._trace).stderr
        return "\n".join(filter(None, (self.output, self._complaints, summary))).rstrip()

    @property
    def figures(self) -> dict[str, float]:
        return dict(self.json["figures"])

    @property
    def exit_status(self) -> int:
        return int(self.json["exit_status"])

    def launch(self, number: int = 1) -> Result:
        """One of its launches, run again alone. The first is 1."""
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        ended = engine.attempt("exec", self._trace, "--quiet", "--scenario", folder, f"--launch={number}")
        scenario = folder / f"launch_{number}.toml"
        if not scenario.exists():
            raise Error(engine.complaint(ended))
        return Result(scenario)


def run(file: Word, settings: Mapping[str, object] | None = None, **options: object) -> Result:
    """A scenario, or a kernel's source with a guessed launch. The options are those of `warploom run`."""
    changes = [f"--set={name}={value}" for name, value in (settings or {}).items()]
    return Result(file, changes + engine.flags(options))


def run_program(source: Word, arguments: Sequence[str] = (), **options: object) -> ProgramResult:
    """A source with a main(), or a Python script. The options are those of `warploom exec`."""
    return ProgramResult([source, *engine.flags(options)], arguments)


def load(path: Word) -> Result | ProgramResult:
    """A trace that was saved earlier, here or by the `warploom` command."""
    if Path(path).suffix != ".wlt":
        raise Error(f"{path} is not a trace, whose name would end in .wlt")
    with open(path, "rb") as file:
        is_of_a_program = file.read(len(_PROGRAMS_START)) == _PROGRAMS_START
    return ProgramResult([path]) if is_of_a_program else Result(path)
