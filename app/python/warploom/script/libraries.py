"""Hooks each GPU library as a script imports it, and refuses those that would not give true results."""

import functools
import importlib
import importlib.abc
import importlib.machinery
import importlib.metadata
import os
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple


class UnsupportedError(ImportError):
    """A script that can do without the library may carry on."""


class Library(NamedTuple):
    package: str  # as pip knows it
    hook: str
    tried: tuple[str, ...]  # releases, without their patch numbers


# By the module that has to be there before the hook can go in.
LIBRARIES = {
    "triton": Library("triton", "for_triton", ("3.9",)),
    "numba.cuda": Library("numba-cuda", "for_numba", ("0.30",)),
    "cuda.tile": Library("cuda-tile", "for_cutile", ("1.9",)),
    "pycuda.compiler": Library("pycuda", "for_pycuda", ("2025.1",)),
    "torch": Library("torch", "for_torch", ("2.10", "2.14")),
}
REFUSED = {"cupy": "CuPy", "warp": "NVIDIA Warp"}


def require_tried(library: Library) -> None:
    advice = f"pip install '{library.package}=={library.tried[-1]}.*'"
    try:
        version = importlib.metadata.version(library.package)
    except importlib.metadata.PackageNotFoundError:
        raise UnsupportedError(f"this needs the package {library.package}: {advice}") from None
    if ".".join(version.split(".")[:2]) in library.tried or os.environ.get("WARPLOOM_ANY_VERSION"):
        return
    untried = f"{library.package} {version} has not been tried with Warploom"
    if library.package == "torch":  # it compiles no kernel for us, so at worst it raises an error of its own
        print(f"warploom: {untried}. If it fails, run `{advice}`", file=sys.stderr)
        return
    raise UnsupportedError(f"{untried}. Run `{advice}`, or set WARPLOOM_ANY_VERSION=1 to try it all the same")


def wrap(owner: object, name: str) -> Callable[[Callable[..., Any]], None]:
    """Decorates a function that is to take the place of `owner.name`, and to be passed that as its first argument."""

    def replace(wrapper: Callable[..., Any]) -> None:
        plain = getattr(owner, name)

        @functools.wraps(plain)
        def wrapped(*arguments: Any, **keywords: Any) -> Any:
            return wrapper(plain, *arguments, **keywords)

        setattr(owner, name, wrapped)

    return replace


class _Watcher(importlib.abc.MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in LIBRARIES and name not in REFUSED:
            return None
        found = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next((it for it in found if it is not None), None)
        if spec is None or spec.loader is None or (name in REFUSED and "-packages/" not in (spec.origin or "")):
            return spec

        @wrap(spec.loader, "exec_module")
        def execute(plain: Callable[[ModuleType], None], module: ModuleType) -> None:
            if name in REFUSED:
                raise UnsupportedError(
                    f"{REFUSED[name]} cannot run on the simulated GPU: it needs parts of NVIDIA's driver that are not "
                    "documented. Numba, Triton, cuTile and PyCUDA can"
                )
            require_tried(LIBRARIES[name])
            plain(module)
            importlib.import_module(f"{__package__}.{LIBRARIES[name].hook}")

        return spec


def watch() -> None:
    sys.meta_path.insert(0, _Watcher())
