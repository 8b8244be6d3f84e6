"""The results of agent frameworks that keep their conversation behind a method. No framework is imported."""

from __future__ import annotations

import inspect
from typing import Any

# The OpenAI Agents SDK keeps no other sign that a tool raised.
TOOL_FAILED = "An error occurred while running the tool."


def _is_agents_result(value: object) -> bool:
    return callable(getattr(type(value), "to_input_list", None)) and hasattr(value, "final_output")


def _is_pydantic_result(value: object) -> bool:
    return all(callable(getattr(type(value), name, None)) for name in ("all_messages", "new_messages"))


def _tokens(usage: Any) -> dict[str, object]:
    usage = usage() if inspect.ismethod(usage) else usage
    counts = {name: getattr(usage, name, None) for name in ("input_tokens", "output_tokens")}
    return {"usage": counts} if any(counts.values()) else {}


def _marked_if_failed(item: Any) -> object:
    output = item.get("output") if isinstance(item, dict) else None
    return {**item, "status": "failed"} if isinstance(output, str) and output.startswith(TOOL_FAILED) else item


def _agents_reply(result: Any) -> dict[str, object]:
    if not getattr(result, "is_complete", True):
        raise ValueError("The run is still streaming. Read `stream_events()` to its end, or return the result alone.")
    usage = getattr(getattr(result, "context_wrapper", None), "usage", None)
    messages = [_marked_if_failed(item) for item in result.to_input_list()]
    return {"output": result.final_output, "messages": messages, **_tokens(usage)}


def _pydantic_reply(result: Any) -> dict[str, object]:
    if not getattr(result, "is_complete", True):
        raise ValueError("The run is still streaming. Call `get_output()` before returning its result.")
    # A streamed result has no output of its own. Where it has no settled one either, the last text stands for it.
    output = result.output if hasattr(result, "output") else getattr(getattr(result, "result", None), "output", None)
    return {"output": output, "messages": result.all_messages(), **_tokens(getattr(result, "usage", None))}


def agent_result(value: Any) -> object | None:
    """The reply in a framework's result, or None if the value is no such result."""
    if _is_pydantic_result(value):
        return _pydantic_reply(value)
    if _is_agents_result(value):
        return _agents_reply(value)
    if type(value).__name__ == "GraphOutput" and hasattr(value, "interrupts"):  # LangGraph
        state: object = value.value
        return state
    return None


def is_streamed_run(value: object) -> bool:
    return _is_agents_result(value) and hasattr(value, "stream_events")


async def finished_run(result: Any) -> object:
    """Reading the events is also what raises the run's exception."""
    if not result.is_complete or result.final_output is None:
        async for _ in result.stream_events():
            pass
    return result


def is_web_response(value: object) -> bool:
    """What a route of FastAPI, Flask or Django returns."""
    return isinstance(getattr(value, "status_code", None), int) and hasattr(value, "headers")


def web_response(response: Any, streamed: object) -> dict[str, object]:
    body = streamed
    if body is None:
        body = next(getattr(response, name) for name in ("body", "content", "data") if hasattr(response, name))
    text = body if isinstance(body, str) else bytes(body).decode(errors="replace")  # type: ignore[call-overload]
    headers = {str(name).lower(): str(value) for name, value in response.headers.items()}
    return {"$response": {"status": response.status_code, "headers": headers, "text": text}}
