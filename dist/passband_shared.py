"""A worker whose calls overlap. Each has a thread, and all their coroutines run on one event loop."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import functools
import http.client
import importlib
import itertools
import os
import queue
import threading
from collections.abc import Awaitable
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from passband_worker import Channel, Message, Worker, main

# The headers by which a request to the gateway says whose it is. Tasks and `asyncio.to_thread` inherit them.
MARKS: contextvars.ContextVar[dict[str, str] | None] = contextvars.ContextVar("passband_marks", default=None)


class SharedChannel(Channel):
    def __init__(self) -> None:
        super().__init__()
        self._ids = itertools.count(1)
        self.asked: dict[int, Future[Message]] = {}

    def send(self, message: Message) -> None:
        with self.lock:
            super().send(message)

    def ask(self, message: Message) -> Message:
        number = next(self._ids)
        answer = self.asked[number] = Future()
        self.send({**message, "id": number})
        return answer.result()


class SharedWorker(Worker):
    def __init__(self, channel: SharedChannel) -> None:
        super().__init__(channel)
        self._shared = channel
        self._events = asyncio.new_event_loop()
        self._loads: queue.SimpleQueue[Message | None] = queue.SimpleQueue()

    def serve(self) -> None:
        """Modules are imported in the main thread, where they may set signal handlers."""
        if station := os.environ.get("PASSBAND_WORLD_URL"):
            mark_requests(urlsplit(station).path)
        threading.Thread(target=self._events.run_forever, daemon=True).start()
        threading.Thread(target=self._read, daemon=True).start()
        for message in iter(self._loads.get, None):
            self._reply(message)

    def _read(self) -> None:
        while (message := self._shared.receive()) is not None:
            if message["type"] == "answer":
                self._shared.asked.pop(message["id"]).set_result(message)
            elif message["type"] == "load":
                self._loads.put(message)
            else:
                threading.Thread(target=self._reply, args=(message,), daemon=True).start()
        self._loads.put(None)

    def _reply(self, message: Message) -> None:
        MARKS.set(message.get("world", {}).get("headers"))
        self._shared.send({**self.answer(message), "call": message["call"]})

    def _wait(self, work: Awaitable[object]) -> object:
        async def outcome() -> tuple[object, BaseException | None]:
            try:
                return await work, None
            except BaseException as error:  # noqa: BLE001 - one run's sys.exit() must not stop the loop of all
                return None, error

        value, error = asyncio.run_coroutine_threadsafe(outcome(), self._events).result()
        if error is not None:
            raise error
        return value


def mark_requests(station: str) -> None:
    """Covers httpx, aiohttp, and what stands on http.client: urllib, requests and boto3."""

    def marks_for(url: object) -> dict[str, str]:
        return (MARKS.get() or {}) if station in str(url) else {}

    put_request = http.client.HTTPConnection.putrequest

    def marked_put(connection: http.client.HTTPConnection, method: str, url: str, *args: Any, **more: Any) -> None:
        put_request(connection, method, url, *args, **more)
        for name, value in marks_for(url).items():
            connection.putheader(name, value)

    http.client.HTTPConnection.putrequest = marked_put  # type: ignore[method-assign,assignment]

    def mark_on_creation(module: str, name: str) -> None:
        request_class = getattr(importlib.import_module(module), name)
        create = request_class.__init__

        @functools.wraps(create)
        def marked(request: Any, *args: Any, **more: Any) -> None:
            create(request, *args, **more)
            request.headers.update(marks_for(request.url))

        request_class.__init__ = marked

    for module, name in (("httpx", "Request"), ("httpx2", "Request"), ("aiohttp", "ClientRequest")):
        with contextlib.suppress(ImportError):
            mark_on_creation(module, name)


if __name__ == "__main__":
    main(SharedChannel(), SharedWorker)
