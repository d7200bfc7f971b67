"""Short ways to run a JavaScript hook and to read what it left."""

import json
from uuid import uuid4

from sandbox.calls import Completed, Failed, HookCall, Program


def call(source, *, library="", hook="input", text="hello", entries=(), **fields):
    """A call on a new adventure, unless one is named. Saved values are given as Python values."""
    for name in {"state", "quests", "history", "info"} & set(fields):
        if not isinstance(fields[name], str):
            fields[name] = json.dumps(fields[name])
    defaults = {
        "scenario_id": "scenario",
        "adventure_id": uuid4().hex,
        "next_entry_id": len(entries) + 1,
    }
    return HookCall(
        program=Program("v8", library, **{hook: source}),
        hook=hook,
        text=text,
        entries=tuple(it if isinstance(it, str) else json.dumps(it) for it in entries),
        **defaults | fields,
    )


class Hooks:
    def __init__(self, sandbox):
        self.sandbox = sandbox

    def run(self, source, **fields):
        outcome = self.sandbox.run(call(source, **fields))
        assert isinstance(outcome, Completed), outcome
        return outcome

    def fail(self, source, **fields):
        outcome = self.sandbox.run(call(source, **fields))
        assert isinstance(outcome, Failed), outcome
        return outcome

    def value(self, expression, **fields):
        return json.loads(self.run(f"JSON.stringify({expression})", **fields).text)

    def state(self, source, **fields):
        return json.loads(self.run(source, **fields).state)

    def entries(self, source, **fields):
        return [json.loads(entry) for entry in self.run(source, **fields).entries]
