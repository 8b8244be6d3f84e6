"""Turns a value into JSON data, the results of SDKs and agent frameworks included."""

from __future__ import annotations

import base64
import dataclasses
import datetime
import enum
import inspect
import math
import numbers
import os
from collections import deque
from collections.abc import AsyncIterator, Iterator, Mapping, ValuesView
from collections.abc import Set as AbstractSet
from typing import Any

from passband_results import agent_result

MAX_DEPTH = 100
# No reply within the size limit has more values than this.
MAX_VALUES = 8 * 2**20


def _has(value: object, method: str) -> bool:
    return callable(getattr(type(value), method, None))


def _public_fields(value: Any) -> object:
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
    else:
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    fields = {name: getattr(value, name, None) for name in names if not name.startswith("_")}
    return fields or str(value)


def _unwrap(value: Any) -> object:
    """A stand-in made of simpler data for an instance of a class."""
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, (bytes, bytearray)):
        return base64.b64encode(value).decode()
    if isinstance(value, BaseException):
        return {"name": type(value).__name__, "message": str(value)}
    if isinstance(value, os.PathLike) or type(value).__name__ == "UUID":
        return str(value)
    if _has(value, "tolist"):  # NumPy, PyTorch
        return value.tolist()
    if isinstance(value, numbers.Number) and hasattr(value, "__float__"):
        return float(value)
    if (reply := agent_result(value)) is not None:
        return reply
    if _has(value, "model_dump"):
        try:
            return value.model_dump(mode="json")
        except Exception:  # noqa: BLE001 - a field of a type that pydantic does not know
            return dict(value)
    for method in ("_asdict", "to_dict", "dict"):
        if _has(value, method):
            return getattr(value, method)()
    return (
        None if inspect.isroutine(value) or inspect.isclass(value) or inspect.ismodule(value) else _public_fields(value)
    )


class _Walk:
    def __init__(self) -> None:
        self._above: set[int] = set()
        self._left = MAX_VALUES

    def convert(self, value: object, native: bool) -> object:
        """Inside a library's object (`native`), what JSON cannot hold is left out. Elsewhere it is a mistake."""
        self._left -= 1
        if self._left < 0:
            raise ValueError("The reply is larger than the limit of 16 MiB.")
        if value is None or isinstance(value, (str, int)):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        if id(value) in self._above or len(self._above) > MAX_DEPTH:
            if native:
                return None
            raise ValueError(f"The reply refers to itself, or is nested past the limit of {MAX_DEPTH} levels.")
        self._above.add(id(value))
        plain = self._container(value, native)
        self._above.discard(id(value))
        return plain

    def _container(self, value: object, native: bool) -> object:
        if isinstance(value, Mapping):
            return {self._key(key): self.convert(item, native) for key, item in value.items()}
        if isinstance(value, (list, tuple, deque, range, ValuesView, AbstractSet)) and not _has(value, "_asdict"):
            # A set's order differs between processes, which would look like a change in the reply.
            items = sorted(value, key=repr) if isinstance(value, AbstractSet) else value
            return [self.convert(item, native) for item in items]
        if inspect.iscoroutine(value) and not native:
            raise TypeError("The reply holds a coroutine. Put `await` before it.")
        if isinstance(value, (Iterator, AsyncIterator)) and not native:
            raise TypeError("The reply holds an iterator or a stream. Collect it into a list or a text first.")
        return self.convert(_unwrap(value), native=True)

    def _key(self, key: object) -> object:
        plain = self.convert(key, native=True)
        return str(plain) if isinstance(plain, (list, dict)) else plain


def to_plain(value: object) -> object:
    return _Walk().convert(value, native=False)
