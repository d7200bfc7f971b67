"""Script sets, and the calls that a stretch of play makes on them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sandbox.calls import HOOKS, SCRIPTS, EngineName, Failed, Hook, HookCall, Program, Runner

_SCRIPTS = Path(__file__).parents[1] / "scripts"
_SENTENCE = "The wind drops, and you help the guard carry a lantern along the wall of tower {}. "


def dice(engine: EngineName = "v8") -> Program:
    source = _read(_SCRIPTS / ("dice.py.txt" if engine == "python" else "dice.js"))
    return Program(engine, "", source, source, source)


def guilds(kilobytes: int) -> Program:
    guild = _read(_SCRIPTS / "guild.js")
    copies = (guild.replace("NUMBER", str(n)) for n in range(kilobytes * 1000 // len(guild)))
    # Hooks that were the same text would share their compiled code.
    hooks = (f"// {hook}\nconst modifier = (text) => play(text);\nmodifier(text)" for hook in HOOKS)
    return Program("v8", _read(_SCRIPTS / "guilds.js") + "".join(copies), *hooks)


def own_sets() -> dict[str, Program]:
    return {"dice": dice(), **{f"guilds-{size}": guilds(size) for size in (35, 300, 700)}}


def published_sets(listing: Path, clones: Path) -> dict[str, Program]:
    """Each row has a `name`, a `repo` as OWNER/NAME, and a path for each of its scripts."""
    return {
        row["name"]: Program(
            "v8", *(_read(clones / row["repo"] / row[s]) if row.get(s) else "" for s in SCRIPTS)
        )
        for row in json.loads(_read(listing))
    }


def play(runner: Runner, program: Program, turns: int, entries: int = 20) -> list[HookCall]:
    """The calls of an adventure that already has 100 actions. Each starts where the last ended."""
    cards = tuple(_card(number) for number in range(1, entries + 1))
    call = HookCall(
        "recording", "recording", program, "input", "", entries=cards, next_entry_id=entries + 1
    )
    calls: list[HookCall] = []
    for hook, text, history, info in _steps(turns):
        if not program.source(hook).strip():
            continue
        call = replace(call, hook=hook, text=text, history=history, info=info)
        call = replace(call, memory="You are a ranger.", seed=len(calls), time=1.7e9 + len(calls))
        calls.append(call)
        outcome = runner.run(call)
        if isinstance(outcome, Failed):
            raise RuntimeError(f"The {hook} hook failed: {outcome.message}")
        saved = ("state", "quests", "entries", "next_entry_id")
        call = replace(call, **{name: getattr(outcome, name) for name in saved})
    return calls


def _steps(turns: int) -> Iterator[tuple[Hook, str, str, str]]:
    actions = [_action(number) for number in range(100 + 2 * turns)]
    for count in range(100, len(actions), 2):
        for hook in HOOKS:
            end = count if hook == "input" else count + 1
            history = actions[end - 100 : end]
            info: dict[str, object] = {"actionCount": end, "characters": [], "characterNames": []}
            text = actions[end]["text"]
            if hook == "context":
                info |= {"maxChars": 8000, "memoryLength": 0}
                text = "".join(action["text"] for action in history)[-8000:]
            yield hook, text, json.dumps(history), json.dumps(info)


def _action(number: int) -> dict[str, str]:
    if number % 2:
        return {"text": _SENTENCE.format(number) * 4, "type": "continue"}
    return {"text": f"\n> You climb stair {number}.\n", "type": "do"}


def _card(number: int) -> str:
    name = f"tower {number}"
    fields = {"keys": name, "entry": _SENTENCE.format(number) * 3, "type": "Place", "title": name}
    return json.dumps({"id": str(number), **fields, "description": ""}, separators=(",", ":"))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")
