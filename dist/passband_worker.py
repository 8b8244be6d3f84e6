"""Runs the user's Python functions for Passband: one call at a time, unless the process is shared."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import json
import os
import re
import sys
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from datetime import datetime, timezone
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from passband_errors import ToolError, describe_error
from passband_plain import to_plain
from passband_results import finished_run, is_streamed_run, is_web_response, web_response

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Message = dict[str, Any]

# How long tasks that the last runs did not await get to call a tool. Less than the parent waits for the exit.
LINGER_SECONDS = 0.5


class Channel:
    """Takes the standard streams for the protocol, so that no printing is taken for a reply."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        # Ends any line that a start-up script left open.
        self._output.write(b"\n")

    def send(self, message: Message) -> None:
        text = json.dumps({"passband": message}, ensure_ascii=False, separators=(",", ":"))
        # A lone surrogate becomes the escape that JSON has for it.
        self._output.write(text.encode("utf-8", "backslashreplace") + b"\n")
        self._output.flush()

    def receive(self) -> Message | None:
        line = self._input.readline()
        return dict(json.loads(line)) if line else None

    def ask(self, message: Message) -> Message | None:
        # Frameworks run tools in threads, and each must read its own answer.
        with self.lock:
            self.send({**message, "id": 0})
            return self.receive()


class World:
    """A target's second argument."""

    ToolError = ToolError

    def __init__(self, channel: Channel, spec: Message, call: int | None) -> None:
        self._channel = channel
        self._call = call
        self._lock = threading.Lock()
        self._clock_ms: float | None = spec.get("clock_ms")
        self._case_id: str | None = spec.get("case_id")
        self._ended = False
        self._replied = False

    def tool(self, name: str, args: object = None) -> Any:
        """Calls a simulated tool. The call enters the trace by itself."""
        plain = {} if args is None else to_plain(args)
        with self._lock:
            if self._ended:
                if self._replied and self._case_id is not None:
                    self._channel.send({"type": "late", "case_id": self._case_id, "name": str(name)})
                raise RuntimeError("The run has ended.")
            numbered = {} if self._call is None else {"call": self._call}
            answer = self._channel.ask({"type": "tool", "name": str(name), "args": plain, **numbered})
        if answer is None:
            os._exit(0)
        if "error" in answer:
            raise ToolError(**answer["error"])
        return answer.get("value")

    def now(self) -> datetime:
        """The case's `environment.clock`, or else the real time, in UTC."""
        if self._clock_ms is None:
            return datetime.now(timezone.utc)
        return datetime.fromtimestamp(self._clock_ms / 1000, timezone.utc)

    def end(self, replied: bool) -> None:
        with self._lock:
            self._ended = True
            self._replied = replied


def import_file(file: Path) -> ModuleType:
    """Imports a file with its folder importable, and as a member of its package if it is in one."""
    root, names = file.parent, [file.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, names = root.parent, [root.name, *names]
    # A package needs no `__init__.py`, and then only its relative imports show how far up it reaches.
    dots = max(map(len, re.findall(rb"^\s*from\s+(\.+)", file.read_bytes(), re.MULTILINE)), default=0)
    if dots >= len(names):
        while len(names) <= dots or (Path.cwd() in root.parents and root.name.isidentifier() and root.name != "src"):
            root, names = root.parent, [root.name, *names]
    sys.path.insert(0, str(root))
    if len(names) > 1:
        # Last, so that a package's `types.py` or `openai.py` hides no library.
        sys.path.append(str(file.parent))
        return importlib.import_module(".".join(name for name in names if name != "__init__"))

    name = file.stem
    if name in sys.modules:
        if getattr(sys.modules[name], "__file__", None) == str(file):
            return sys.modules[name]
        name = f"{name}_{len(sys.modules)}"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file.name} is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def arguments_taken(function: Callable[..., object]) -> int | None:
    """How many arguments it takes at most, so that a target may leave out `world`."""
    try:
        # From 3.14 on, a signature evaluates its annotations, whose names may exist only for a type checker.
        options: dict[str, Any] = {}
        if sys.version_info >= (3, 14):
            options["annotation_format"] = importlib.import_module("annotationlib").Format.FORWARDREF
        kinds = [parameter.kind for parameter in inspect.signature(function, **options).parameters.values()]
    except (TypeError, ValueError):
        return None
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return None
    return sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)


def defined_oracle(definition: object) -> Callable[..., object] | None:
    """A user's oracle may be an object with a `check`, and the evidence that this `needs`."""
    check = getattr(definition, "check", None)
    if not callable(check):
        return None

    def checked(run: Message, options: object) -> object:
        for name in getattr(definition, "needs", ()):
            if name not in run:
                raise LookupError(f"The run has no {name} to check.")
        return check(run, options)

    return checked


def joined(pieces: list[object]) -> object:
    if pieces and all(isinstance(piece, bytes) for piece in pieces):
        return b"".join(piece for piece in pieces if isinstance(piece, bytes)).decode(errors="replace")
    texts = [piece for piece in pieces if isinstance(piece, str)]
    return "".join(texts) if len(texts) == len(pieces) else pieces


async def drain(stream: AsyncIterator[object]) -> object:
    return joined([piece async for piece in stream])


class Worker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._functions: dict[str, tuple[Callable[..., object], int | None]] = {}
        self._loop: AbstractEventLoop | None = None
        self._had_tools = False

    def load(self, message: Message) -> Message:
        module = import_file(Path(message["file"]))
        function: object = module
        for part in message.get("name", "").split("."):
            function = getattr(function, part, None)
        if not callable(function):
            function = defined_oracle(function)
        if not callable(function):
            own = [
                name
                for name, value in vars(module).items()
                if inspect.isfunction(value) and value.__module__ == module.__name__
            ]
            return {"type": "missing", "names": own}
        self._functions[message["key"]] = (function, arguments_taken(function))
        return {"type": "loaded"}

    def answer(self, message: Message) -> Message:
        try:
            return self.load(message) if message["type"] == "load" else self.call(message)
        except BaseException as error:  # noqa: BLE001 - sys.exit() and a cancelled task are crashes too
            return {"type": "threw", "error": describe_error(error)}

    def call(self, message: Message) -> Message:
        function, taken = self._functions[message["key"]]
        world = World(self._channel, message.get("world", {}), message.get("call"))
        self._had_tools |= "case_id" in message.get("world", {})
        args = [*message["args"], world] if "world" in message else message["args"]
        started = time.perf_counter()
        replied = False
        try:
            value = self._settled(function(*args[:taken]))
            replied = True
        finally:
            world.end(replied)
        ms = (time.perf_counter() - started) * 1000
        return {"type": "returned", "value": to_plain(value), "ms": ms}

    def _settled(self, value: object) -> object:
        if inspect.isawaitable(value):
            value = self._wait(value)
        if is_web_response(value):
            chunks = getattr(value, "body_iterator", None)
            return web_response(value, None if chunks is None else self._wait(drain(chunks)))
        if is_streamed_run(value):
            return self._wait(finished_run(value))
        if isinstance(value, AsyncIterator):
            return self._wait(drain(value))
        return joined(list(value)) if isinstance(value, Iterator) else value

    def _wait(self, work: Awaitable[object]) -> object:
        # One loop for all runs, because async clients stay bound to the loop that first used them.
        if self._loop is None:
            import asyncio

            self._loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self._loop)
        return self._loop.run_until_complete(work)

    def serve(self) -> None:
        while (message := self._channel.receive()) is not None:
            self._channel.send(self.answer(message))
        self._linger()

    def _linger(self) -> None:
        """Threads need nothing here: the interpreter waits for them as it exits."""
        if self._loop is None or not self._had_tools:
            return
        import asyncio

        if tasks := asyncio.all_tasks(self._loop):
            self._wait(asyncio.wait(tasks, timeout=LINGER_SECONDS))


def cache_installed_packages() -> None:
    """Some installers, such as uv, compile nothing, and each worker would then compile a whole framework anew.

    The user's own files still get no `__pycache__`, which would count as a changed path.
    """
    if os.environ.get("PYTHONDONTWRITEBYTECODE"):
        return
    write = SourceFileLoader.set_data

    def write_if_installed(loader: SourceFileLoader, path: str, *args: Any, **options: Any) -> None:
        if "site-packages" in Path(path).parts:
            write(loader, path, *args, **options)

    SourceFileLoader.set_data = write_if_installed  # type: ignore[method-assign,assignment]
    sys.dont_write_bytecode = False


def main(channel: Channel, worker: type[Worker] = Worker) -> None:
    cache_installed_packages()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.path.append(os.getcwd())
    worker(channel).serve()


if __name__ == "__main__":
    main(Channel())
