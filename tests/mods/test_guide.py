"""The modder's guide says what the server does."""

import json
import re
from pathlib import Path

from game.mods.events import EVENTS

GUIDE = (Path(__file__).parents[2] / "docs" / "modding.md").read_text()


def test_its_examples_are_accepted(adventure):
    examples = re.findall(r'^\{"event".*', GUIDE, re.MULTILINE)
    for example in examples:
        adventure.client.post(f"{adventure.path}/mod-events", json.loads(example))
    turn = adventure.play("say", "Stew, please.", speaker="Marta")

    assert turn["context"].splitlines()[-1] in GUIDE
    assert json.dumps(turn["commands"][0], separators=(",", ":")).rstrip("}") in GUIDE


def test_it_lists_each_events_arguments_in_order(adventure):
    for event in EVENTS:
        arguments = re.search(r"\((.*)\)", adventure.mod(event, [], 422)["detail"])[1]
        assert f"| `{event}` | `{arguments.replace(', ', '`, `')}` |" in GUIDE
