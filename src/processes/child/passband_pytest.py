"""A pytest plugin that lists the tests, or runs those that the job names, and tells of each in a line of JSON."""

from __future__ import annotations

import ast
import functools
import json
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest  # type: ignore[import-not-found,unused-ignore]
from passband_errors import describe_error

# These say how a test is run, and not what it is about.
MECHANICS = {"parametrize", "skip", "skipif", "xfail", "usefixtures", "filterwarnings", "asyncio", "anyio", "timeout"}
JOB = json.loads(Path(os.environ["PASSBAND_TESTS"]).read_text(encoding="utf-8"))


def tell(**event: object) -> None:
    # The workers of pytest-xdist hand their reports to the first process.
    if "PYTEST_XDIST_WORKER" not in os.environ:
        with open(JOB["events"], "a", encoding="utf-8") as events:
            events.write(json.dumps(event) + "\n")


@functools.cache
def functions_in(file: str) -> dict[int, str]:
    """Each function's arguments and body, by the line where it starts. Comments and layout are no part of it."""
    found = {}
    for node in ast.walk(ast.parse(Path(file).read_bytes())):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            body = node.body[1:] if ast.get_docstring(node) else node.body
            found[min(part.lineno for part in [node, *node.decorator_list])] = "\n".join(
                ast.unparse(part) for part in [node.args, *body]
            )
    return found


def source_of(item: Any) -> str:
    file, line, _ = item.reportinfo()
    try:
        return functions_in(str(file))[line + 1]
    except (KeyError, OSError, SyntaxError, TypeError, ValueError):
        return str(item.path.read_text(encoding="utf-8", errors="replace"))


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
