"""Playing a row's own moves, and looking for the effect that it should have."""

import json
import random
from collections.abc import Iterator, Sequence

from benchmarks.corpus.listing import Check, Row
from game.moves import Move
from game.narrators.interface import Prompt, Reply
from game.reports import Report
from game.session import Session

# Names give the sets that write their own cards something to find.
SENTENCES = (
    " The guard nods and opens the gate.",
    " Mira waits in the yard, and points towards Raven Hollow.",
    " A cold wind comes down from the Ashen Hills.",
    ' "You are late," says Captain Vorn, and hands you a lantern.',
    " Somewhere below, Brother Aldous is ringing a bell.",
)


class Broke(Exception):
    """The set did not play as it should. The message says where."""


def narrate(prompt: Prompt) -> Reply:
    return Reply(text=random.Random(prompt.seed).choice(SENTENCES))


def play(session: Session, move: Move) -> Report:
    report = session.play(move, narrate)
    if error := report.error:
        place = f" ({error.script}, line {error.line})" if error.script else ""
        raise Broke(f"{move.type}: {error.code} in the {error.hook} hook{place}: {error.message}")
    return report


def show_effects(session: Session, rows: Sequence[Row]) -> float:
    """Plays the opening and each row's moves. Returns the largest change to a context."""
    unseen, change = {row.name: row.check for row in rows}, 0.0
    for move in (Move(type="start"), *(move for row in rows for move in row.moves)):
        report = play(session, move)
        change = max(change, report.context_change or 0)
        unseen = {
            name: check
            for name, check in unseen.items()
            if not any(check.contains in text for text in _texts(check, session, report))
        }
    for name, check in unseen.items():
        raise Broke(f"{check.contains!r}, from {name}, never appeared in the {check.where}")
    return change


def _texts(check: Check, session: Session, report: Report) -> Iterator[str]:
    match check.where:
        case "message":
            yield from (run.message or "" for run in report.hooks)
        case "cards":
            yield from (_readable(entry.text) for entry in session.adventure.entries)
        case "state":
            yield from map(_readable, session.adventure.standing.states.values())
        case hook:
            yield getattr(report, hook) or ""


def _readable(text: str) -> str:
    return json.dumps(json.loads(text), ensure_ascii=False, separators=(",", ":"))
