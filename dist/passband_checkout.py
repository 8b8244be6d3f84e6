"""Runs as `sitecustomize` in a second checkout, so that Python imports nothing from the working tree."""

from __future__ import annotations

import glob
import json
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType
from urllib.parse import unquote, urlparse

FIRST = os.path.realpath(os.environ["PASSBAND_WORKING_TREE"])
SECOND = os.environ["PASSBAND_CHECKOUT"]
# These may be inside the working tree without being a part of the project.
TOOLS = [os.path.realpath(folder) for folder in (sys.prefix, sys.base_prefix, os.environ["PASSBAND_RUNTIME"])]
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")

# The packages that were copied from the working tree, and whose source was not found, with the folder of each copy.
copied: dict[str, str] = {}


def is_below(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def twin(path: str) -> str:
    real = os.path.realpath(path)
    if not is_below(real, FIRST) or any(is_below(real, tool) and is_below(tool, FIRST) for tool in TOOLS):
        return path
    return SECOND + real[len(FIRST) :]


def copied_project(record: str) -> str | None:
    """The twin of the project that `pip install .` or a wheel built here has copied, if this record is of one."""
    with open(record, encoding="utf-8") as file:
        origin = json.load(file)
    url = urlparse(origin.get("url", ""))
    source = unquote(url.path).lstrip("/" if os.name == "nt" else "")
    folder = twin(source)
    if url.scheme != "file" or origin.get("dir_info", {}).get("editable") or folder == source or os.path.isfile(folder):
        return None
    while folder != SECOND and not any(os.path.exists(os.path.join(folder, name)) for name in PROJECT_FILES):
        folder = os.path.dirname(folder)
    return folder


def packages_of(record: str) -> set[str]:
    with open(os.path.join(os.path.dirname(record), "RECORD"), encoding="utf-8") as file:
        files = [line.split(",")[0] for line in file]
    return {name.split("/")[0].split(".")[0] for name in files if name.endswith(".py")} - {""}


def sources_before(entry: str) -> list[str]:
    """The folders of source that must come before this entry of the path, because it holds copies of them."""
    found = []
    for record in glob.glob(os.path.join(glob.escape(entry), "*.dist-info", "direct_url.json")):
        project = copied_project(record)
        if project is None:
            continue
        folders = [os.path.join(project, below) for below in ("src", "lib", "python")] + [project]
        for name in packages_of(record):
            holding = [folder for folder in folders if PathFinder.find_spec(name, [folder])]
            found += holding[:1]
            copied[name] = entry
    return found


class Twins:
    """Asks the other finders, and gives the twin of what they find. Editable installs bring finders of their own."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        finders = [finder for finder in sys.meta_path if finder is not cls and hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec is None:
            return None
        locations = list(spec.submodule_search_locations or [])
        if not spec.has_location or spec.origin is None:
            if any(twin(location) != location for location in locations):
                spec.submodule_search_locations = [twin(location) for location in locations]
            return spec
        if name in copied and is_below(spec.origin, copied[name]):
            raise ImportError(
                f"{name} was installed from the change. Set gate.recheck.setup to install it for this commit."
            )
        origin = twin(spec.origin)
        if origin == spec.origin:
            return spec
        if not os.path.exists(origin):
            raise ModuleNotFoundError(f"No module named {name!r} at this commit", name=name)
        return spec_from_file_location(name, origin)


def run_the_hidden_sitecustomize() -> None:
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


sys.meta_path.insert(0, Twins)
sys.path[:] = [folder for entry in sys.path for folder in (*sources_before(entry), twin(entry))]
run_the_hidden_sitecustomize()
