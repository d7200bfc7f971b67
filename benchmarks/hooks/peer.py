"""Runs recorded calls on isolated-vm, in a Node process that times them itself."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.hooks.timing import Timer
from sandbox.calls import HOOKS, HookCall, Program
from sandbox.jail.javascript import API


@contextmanager
def isolated_vm(folder: Path | None, program: Program) -> Iterator[dict[str, Timer]]:
    """`fresh` makes an isolate for each hook. `best` keeps it and its code, and makes a context."""
    if folder is None:
        yield {}
        return
    script = Path(__file__).with_name("peer.js")
    command = ["node", "--no-node-snapshot", str(script), str(folder.resolve())]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:

        def times(way: str, calls: Sequence[HookCall]) -> list[float]:
            job = {"way": way, "calls": [_fields(call) for call in calls]}
            print(json.dumps(job), file=node.stdin, flush=True)
            if not (node.stdout and (answer := node.stdout.readline())):
                raise RuntimeError("isolated-vm has stopped.")
            return list(json.loads(answer))

        sources = {hook: f"{program.library}\n{program.source(hook)}" for hook in HOOKS}
        print(json.dumps({"api": API, "sources": sources}), file=node.stdin, flush=True)
        yield {way: partial(times, way) for way in ("fresh", "best")}


def _fields(call: HookCall) -> dict[str, object]:
    names = ("hook", "text", "state", "quests", "history", "memory", "info", "seed", "time")
    fields = {name: getattr(call, name) for name in names}
    return {**fields, "entries": f"[{','.join(call.entries)}]", "nextEntryId": call.next_entry_id}
