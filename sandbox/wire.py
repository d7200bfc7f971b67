"""What crosses a jail's pipes: frames of ASCII JSON, each after its length.

The jail first sends a greeting. Then each request gets one reply. A request to run a hook holds
only what differs from the adventure's last call, which both ends keep in a `Ledger`.
"""

import json
import struct
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Any

from sandbox.calls import Completed, HookCall, Program

LENGTH = struct.Struct("!I")
ORDER = struct.Struct("!BQ")
"""To a fork server: an `Order`, and the number of the jail that it concerns."""

Message = dict[str, Any]
Delta = list[str | list[int]]
"""A list of entries in terms of an older one: new texts, and `[start, stop]` for kept runs."""

to_json = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False).encode


class Order(IntEnum):
    FORK = 0
    FORK_FOR_CHECK = 1
    KILL = 2


def frame(message: Message) -> bytes:
    body = to_json(message).encode()
    return LENGTH.pack(len(body)) + body


def diff(old: Sequence[str], new: Sequence[str]) -> Delta:
    if new == old:
        return [[0, len(old)]]
    index_of = {entry: index for index, entry in enumerate(old)}
    delta: Delta = []
    for entry in new:
        index = index_of.get(entry)
        if index is None:
            delta.append(entry)
        elif delta and isinstance(run := delta[-1], list) and run[1] == index:
            run[1] += 1
        else:
            delta.append([index, index + 1])
    return delta


def patch(old: tuple[str, ...], delta: Delta) -> tuple[str, ...]:
    if delta == [[0, len(old)]]:
        return old
    new: list[str] = []
    for part in delta:
        new += [part] if isinstance(part, str) else old[part[0] : part[1]]
    return tuple(new)


class Ledger:
    """What one jail has been told. The supervisor packs calls with it; the jail unpacks them.

    The supervisor alone decides what is forgotten, and says so in its next request.
    """

    _BLANK = HookCall("", "", Program("v8"), "input", "")

    def __init__(self) -> None:
        self._programs: list[Program] = []
        self._calls: dict[tuple[str, int], HookCall] = {}  # The least recently used is first.
        self._sizes: dict[tuple[str, int], int] = {}
        self._current = ("", 0)

    @property
    def size(self) -> int:
        """Roughly how many bytes the supervisor's copy holds."""
        sources = (len(text) for program in self._programs for text in vars(program).values())
        return sum(self._sizes.values()) + sum(sources)

    def pack(self, call: HookCall, max_calls: int, max_bytes: int) -> Message:
        request: Message = {}
        if call.program not in self._programs:
            self._programs.append(call.program)
            request["program"] = call.program
        key = request["key"] = (call.adventure_id, self._programs.index(call.program))
        last = self._advance(key)
        known = vars(last)
        request["changes"] = {
            name: value
            for name, value in vars(call).items()
            if name not in ("program", "entries") and value != known[name]
        }
        request["entries"] = diff(last.entries, call.entries)
        self._sizes[key] = len(call.state) + len(call.history) + sum(map(len, call.entries))
        request["forget"] = []
        while self._calls and (
            len(self._calls) >= max_calls or sum(self._sizes.values()) > max_bytes
        ):
            oldest = next(iter(self._calls))
            del self._calls[oldest], self._sizes[oldest]
            request["forget"].append(oldest)
        self._calls[key] = replace(call, program=self._programs[key[1]])
        return request

    def unpack(self, request: Message) -> HookCall:
        if "program" in request:
            self._programs.append(Program(**request["program"]))
        key = tuple(request["key"])
        last = self._advance(key)
        for forgotten in request["forget"]:
            del self._calls[tuple(forgotten)]
        entries = patch(last.entries, request["entries"])
        call = replace(last, program=self._programs[key[1]], entries=entries, **request["changes"])
        self._calls[key] = call
        return call

    def record(self, outcome: Completed) -> None:
        """The next call most likely starts from what this one left."""
        call = self._calls[self._current]
        if outcome.state is not call.state or outcome.entries is not call.entries:
            self._calls[self._current] = replace(call, state=outcome.state, entries=outcome.entries)

    def _advance(self, key: tuple[str, int]) -> HookCall:
        self._current = key
        return self._calls.pop(key, self._BLANK)
