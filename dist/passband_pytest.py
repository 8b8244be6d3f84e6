"""A pytest plugin that lists the tests, or runs those that the job names, and tells of each in a line of JSON."""

from __future__ import annotations

import ast
import functools
import json
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any, Union

import pytest  # type: ignore[import-not-found,unused-ignore]
from passband_errors import describe_error

# These say how a test is run, and not what it is about.
MECHANICS = {"parametrize", "skip", "skipif", "xfail", "usefixtures", "filterwarnings", "asyncio", "anyio", "timeout"}
SET_UP = ("setUp", "setUpClass", "asyncSetUp", "setup_method", "setup_class", "setup_function", "setup_module")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
JOB = json.loads(Path(os.environ["PASSBAND_TESTS"]).read_text(encoding="utf-8"))


def tell(**event: object) -> None:
    # The workers of pytest-xdist hand their reports to the first process.
    if "PYTEST_XDIST_WORKER" not in os.environ:
        with open(JOB["events"], "a", encoding="utf-8") as events:
            events.write(json.dumps(event) + "\n")


@functools.cache
def definitions_in(file: str) -> tuple[dict[int, Function], dict[str, list[ast.stmt]]]:
    """Each function by the line where it starts, and what the file and its classes define beside tests, by name."""
    tree = ast.parse(Path(file).read_bytes())
    functions = [node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)]
    named: dict[str, list[ast.stmt]] = {}
    statements = list(tree.body)
    for node in statements:
        if isinstance(node, ast.ClassDef) and any(getattr(part, "name", "").startswith("test") for part in node.body):
            statements += node.body
        elif isinstance(node, (ast.ClassDef, *FUNCTIONS)):
            named.setdefault(node.name, []).append(node)
        elif not isinstance(node, (ast.Import, ast.ImportFrom)):
            for name in names_in(node, ast.Store):
                named.setdefault(name, []).append(node)
    return {min(part.lineno for part in [node, *node.decorator_list]): node for node in functions}, named


def names_in(node: ast.AST, use: type = ast.Load) -> list[str]:
    parts = [part for part in ast.walk(node) if isinstance(getattr(part, "ctx", None), use)]
    return [getattr(part, "id", None) or getattr(part, "attr", "") for part in parts]


def source_of(item: Any) -> str:
    """The test, with the fixtures, helpers and constants of its file that it uses. Comments and layout are left out."""
    file, line, _ = item.reportinfo()
    try:
        functions, named = definitions_in(str(file))
        test = functions[line + 1]
    except (KeyError, OSError, SyntaxError, TypeError, ValueError):
        return str(item.path.read_text(encoding="utf-8", errors="replace"))
    parts: list[ast.AST] = [test.args, *(test.body[1:] if ast.get_docstring(test) else test.body)]
    parts += [node for name in (*item.fixturenames, *SET_UP) for node in named.get(name, [])]
    for part in parts:
        parts += [node for name in dict.fromkeys(names_in(part)) for node in named.get(name, []) if node not in parts]
    return "\n".join(ast.unparse(part) for part in parts)


def is_plain(value: object) -> bool:
    """Data, which is the same in any checkout. An object may hold a path, a time or a model's answer."""
    try:
        text = json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return json.dumps(os.getcwd())[1:-1] not in text


def params_of(item: Any) -> dict[str, object]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def pytest_configure(config: Any) -> None:
    config.option.maxfail = 0
    if "files" in JOB:
        config.args = JOB["files"]
        config.option.continue_on_collection_errors = True


@pytest.hookimpl(trylast=True)  # type: ignore[untyped-decorator,unused-ignore]
def pytest_collection_modifyitems(items: list[Any]) -> None:
    if "tests" not in JOB:
        return
    wanted = {test["id"]: test.get("params") or {} for test in JOB["tests"]}
    items[:] = [item for item in items if item.nodeid in wanted]
    for item in items:
        # On the base commit, a test gets the change's data.
        for name, value in wanted[item.nodeid].items():
            own = params_of(item).get(name)
            if json.loads(json.dumps(own, default=repr)) != value:
                params_of(item)[name] = value


def pytest_collectreport(report: Any) -> None:
    if report.failed or report.skipped:
        reason = report.longrepr[2] if report.skipped else report.longreprtext
        tell(type="unloaded", file=report.nodeid, message=reason, skipped=report.skipped)


def pytest_collection_finish(session: Any) -> None:
    for item in [] if "tests" in JOB else session.items:
        markers = [marker.name for marker in item.iter_markers()]
        tell(
            type="found",
            id=item.nodeid,
            file=str(item.path),
            line=(item.location[1] or 0) + 1,
            markers=[name for name in markers if name not in MECHANICS],
            source=source_of(item),
            params={name: value for name, value in params_of(item).items() if is_plain(value)},
            off="skip" in markers,
        )


def pytest_runtest_logstart(nodeid: str) -> None:
    tell(type="started", id=nodeid)


@pytest.hookimpl(hookwrapper=True)  # type: ignore[untyped-decorator,unused-ignore]
def pytest_runtest_makereport(call: Any) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if call.excinfo is not None:
        report.passband_thrown = describe_error(call.excinfo.value)


RESULTS: dict[str, dict[str, object]] = {}


def pytest_runtest_logreport(report: Any) -> None:
    thrown = getattr(report, "passband_thrown", None)
    result: dict[str, object]
    if report.skipped and not hasattr(report, "wasxfail"):
        result = {"status": "skipped", "message": report.longrepr[2].removeprefix("Skipped: ")}
    elif report.failed or report.skipped:
        message = thrown["message"] if thrown else report.longreprtext
        status = "failed" if report.when == "call" or report.skipped else "error"
        result = {"status": status, "message": message, "detail": report.longreprtext, "thrown": thrown}
    elif report.when == "call" and report.passed:
        result = {"status": "passed"}
    else:
        return
    # A subtest's failure stands, though the test then passes, and so does a failure before a broken teardown.
    if RESULTS.get(report.nodeid, {}).get("status") not in ("failed", "error"):
        RESULTS[report.nodeid] = {**result, "ms": report.duration * 1000}


def pytest_runtest_logfinish(nodeid: str) -> None:
    if nodeid in RESULTS:
        tell(type="ended", id=nodeid, **RESULTS[nodeid])
