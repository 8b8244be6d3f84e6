"""Describes an error for the parent: what to show, and what tells a transient fault from a crash."""

from __future__ import annotations

import os
import re
import traceback
from typing import Any

MAX_LINKS = 10
RETRY_HEADERS = ("retry-after", "retry-after-ms")
# The errors of HTTP clients that wrap a socket's error without `raise ... from`.
WRAPPERS = re.compile(r"Connect|Protocol|MaxRetry|ReadError|WriteError|URLError|ChunkedEncoding")
# A connection that the server closed, where no OSError lies beneath.
DISCONNECTED = re.compile(r"RemoteProtocolError|ServerDisconnectedError|IncompleteRead")
OURS = re.compile(r"passband_(worker|shared|plain)\.py$|^<frozen ")
LIBRARY = re.compile(r"[\\/](site|dist)-packages[\\/]")


class ToolError(Exception):
    """The failure of a simulated tool. Uncaught it is a crash, whatever its status."""

    def __init__(self, message: str, status: int | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.status = self.status_code = status
        self.code = code


def _attribute(holder: object, name: str) -> Any:
    try:
        return getattr(holder, name, None)
    except Exception:  # noqa: BLE001 - a property may raise anything
        return None


def _chain(error: BaseException) -> list[BaseException]:
    """An error and its causes. A bug in an `except` block is not caused by what that block caught."""
    chain = [error]
    for link in chain:
        inner = [link.__cause__, _attribute(link, "reason")]
        if WRAPPERS.search(type(link).__name__):
            inner += [link.__context__, *link.args]
        grouped = _attribute(link, "exceptions")
        for found in [*inner, *(grouped if isinstance(grouped, tuple) else ())]:
            if isinstance(found, BaseException) and found not in chain and len(chain) < MAX_LINKS:
                chain.append(found)
    return chain


def _status(link: BaseException) -> int | None:
    for holder in (link, _attribute(link, "response")):
        for name in ("status_code", "status", "statusCode", "http_status"):
            status = _attribute(holder, name)
            if isinstance(status, int) and 100 <= status < 600:
                return int(status)
    return None


def _codes(link: BaseException) -> list[str]:
    """The SDKs of OpenAI and Anthropic keep the provider's error in `body`, and boto3 in `response`."""
    found: list[object] = [type(link).__name__, _attribute(link, "code")]
    holders = [_attribute(link, "body"), _attribute(link, "response")]
    for holder in holders:
        if isinstance(holder, dict):
            holders += [holder.get("error"), holder.get("Error")]
            found += [holder.get("type"), holder.get("code"), holder.get("Code")]
    return [word for word in found if isinstance(word, str)]


def _retry_headers(link: BaseException) -> dict[str, str]:
    for holder in (link, _attribute(link, "response")):
        items = _attribute(_attribute(holder, "headers"), "items")
        if callable(items):
            return {str(name).lower(): str(value) for name, value in items() if str(name).lower() in RETRY_HEADERS}
    return {}


def _url(link: BaseException) -> str | None:
    for holder in (_attribute(link, "request"), _attribute(link, "request_info"), link):
        url = str(_attribute(holder, "url"))
        if url.startswith("http"):
            return url
    # The errors of urllib do not carry it, but its frames do: in the request, or in a response that was cut off.
    for frame, _ in traceback.walk_tb(link.__traceback__):
        found = _attribute(frame.f_locals.get("req"), "full_url")
        if frame.f_globals.get("__name__") == "http.client":
            found = found or _attribute(frame.f_locals.get("self"), "url")
        if isinstance(found, str):
            return found
    return None


def _headline(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:  # noqa: BLE001 - so may __str__
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _is_lost_connection(link: BaseException) -> bool:
    lost = (ConnectionRefusedError, ConnectionResetError, ConnectionAbortedError)
    return isinstance(link, lost) or DISCONNECTED.search(type(link).__name__) is not None


def _trace(error: BaseException) -> str:
    """The traceback, trimmed to the user's frames."""
    standard = os.path.dirname(os.__file__) + os.sep
    whole = traceback.TracebackException.from_exception(error)
    part: traceback.TracebackException | None = whole
    while part is not None:
        frames = [frame for frame in part.stack if not OURS.search(frame.filename)]
        own = [
            frame for frame in frames if not LIBRARY.search(frame.filename) and not frame.filename.startswith(standard)
        ]
        part.stack[:] = own or frames[-1:]
        part = part.__cause__ or part.__context__
    return "".join(whole.format()).replace(f'File "{os.getcwd()}{os.sep}', 'File "').rstrip()


def describe_error(error: BaseException) -> dict[str, object]:
    chain = _chain(error)
    thrown: dict[str, object] = {"message": _headline(error), "trace": _trace(error)}
    if any(isinstance(link, ToolError) or isinstance(link.__context__, ToolError) for link in chain):
        return thrown
    thrown["codes"] = [word for link in chain for word in _codes(link)]
    for link in reversed(chain):
        if _status(link) is not None:
            thrown.update(status=_status(link), headers=_retry_headers(link))
        if url := _url(link):
            thrown["url"] = url
        if _is_lost_connection(link):
            thrown.setdefault("connection", _headline(link))
    return thrown
