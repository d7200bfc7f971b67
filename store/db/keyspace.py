"""The name of everything in Redis. No user's text is ever part of one."""

import re
import secrets
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import NamedTuple

PREFIX = "talehost:"
_ID = re.compile(r"[0-9a-f]{24}")

FORMAT_VERSION = 2
FORMAT = PREFIX + "format"
MIGRATING = PREFIX + "migrating"
"""While it exists, some records are still in the format before."""
NOTHING = PREFIX + "nothing"
"""Never exists. Deleting it is a write that a full Redis allows."""
KEYS = PREFIX + "keys"
PLAYERS = PREFIX + "players"
"""The ids of those that have a record."""
BUDGETS = PREFIX + "budgets"
"""Those of keys, and those that keys have set for each of their players."""
SPENDERS = PREFIX + "spenders"
"""Keys, by the last day on which they played a turn."""
DEADLINES = PREFIX + "deadlines"
"""Every turn in flight, by when it must end."""
IN_FLIGHT = PREFIX + "in-flight"
"""The adventure of each, so that it can be freed even if the turn's record is damaged."""
CALLS = PREFIX + "calls"
"""The model calls that await an answer."""
CALL_HOLDERS = PREFIX + "call-holders"
"""For each of them, the API process that may answer it."""
HOLDER_LEASES = PREFIX + "holder-leases"
"""API processes, by when their lease ends."""
TIDYING = PREFIX + "tidying"
"""Adventures, by when they may next hold something that nothing needs."""
CREATIONS = PREFIX + "creations"
"""Adventures, by a digest of the idempotency key that made them."""
KEY_SIZES = PREFIX + "key-sizes"
REVOKED = PREFIX + "revoked"
"""The ids of keys that no restore may bring back."""
INDEXING = PREFIX + "indexing"
"""Adventures whose story is ahead of its index, by when to take the next step."""
EXPIRIES = PREFIX + "expiries"
"""Adventures, by when something that a mod registered next runs out."""
ARCHIVING = PREFIX + "archiving"
"""Adventures with something in Redis, by the time from which it may have gone unused."""
CHORES_OF_ADVENTURES = (EXPIRIES, TIDYING, INDEXING, ARCHIVING)
ARCHIVED = PREFIX + "archived"
"""The head of each adventure that is in the archive. One hash takes far less than a key each."""
DISCARDS = PREFIX + "discards"
"""Objects of the archive, by when they are to be deleted."""
ARCHIVE_MARK = PREFIX + "archive-mark"
"""The name of the object by which this Redis knows its archive, and whether that is written."""
FAILURES = PREFIX + "failures"
WORKERS = PREFIX + "workers"
WORKING = PREFIX + "working"
ATTEMPTS = PREFIX + "attempts"
"""How often a worker has taken each job."""
SERVED = PREFIX + "served"
"""Scenarios, by when a worker last finished a job of theirs."""
SLOW = PREFIX + "slow"
"""Scenarios and their authors, by when they stop counting as slow."""
TOTALS = PREFIX + "totals"
NEWS = PREFIX + "news:all"
"""The channel on which API processes listen."""
DOORBELL = PREFIX + "doorbell"
"""The channel on which all workers listen."""
REPLICAS = PREFIX + "replicas"
"""A channel on which nobody listens. Its messages are marks for replicas to confirm."""


def new_id() -> str:
    return secrets.token_hex(12)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def index(what: str, owner: str | None = None) -> str:
    """The ids of all `keys`, `scenarios` or `adventures`, or of one key's or player's, by age."""
    return f"{PREFIX}index:{what}" + (f":{owner}" if owner else "")


def doorbell(worker: str) -> str:
    """The channel of one worker, or with no name that of all."""
    return f"{DOORBELL}:{worker}" if worker else DOORBELL


def sizes(owner: str | None = None) -> str:
    """All adventures, or one key's, by the bytes that they take."""
    return f"{PREFIX}sizes" + (f":{owner}" if owner else "")


def in_flight(owner: str) -> str:
    return f"{PREFIX}in-flight:{owner}"


def chats(holder: str) -> str:
    """A key's or a player's chats. Each member is an anchor, and then an adventure's id."""
    return f"{PREFIX}chats:{holder}"


def spare_chats(holder: str) -> str:
    """Those that a fork has left behind, by when."""
    return f"{chats(holder)}:spare"


def player(player_id: str) -> str:
    return f"{PREFIX}player:{player_id}"


def usage(account: str, day: int) -> str:
    """Of a key or a player."""
    return f"{PREFIX}usage:{account}:{day}"


def scenario(scenario_id: str) -> str:
    return f"{PREFIX}scenario:{scenario_id}"


def adventures_of(scenario_id: str, owner: str | None = None) -> str:
    return f"{scenario(scenario_id)}:adventures" + (f":{owner}" if owner else "")


class ErrorFeedKeys(NamedTuple):
    counts: str
    times: str
    shared: str


def error_feed(scenario_id: str) -> ErrorFeedKeys:
    return ErrorFeedKeys(*(f"{scenario(scenario_id)}:errors:{it}" for it in ErrorFeedKeys._fields))


def turn(turn_id: str) -> str:
    return f"{PREFIX}turn:{turn_id}"


def pulse(start: int) -> str:
    return f"{PREFIX}pulse:{start}"


def ranking(measure: str) -> str:
    return f"{PREFIX}ranking:{measure}"


@dataclass(frozen=True)
class AdventureKeys:
    main: str
    """A hash of the head, the variables and the order of the entries."""
    entries: str
    story: str
    done: str
    """The steps that can be undone."""
    undone: str
    mods: str
    lines: str
    """Those of the mods that wait for a turn."""
    checkpoints: str
    checkpoint_uses: str
    """Checkpoints, by the adventure's version when a record last needed them."""
    bases: str
    """For each long text, the checkpoint that its next version is compared with."""
    inbox: str
    """The results of background calls."""
    outbox: str
    receipts: str
    events: str
    turns: str
    index: str
    """Where the story's terms occur. Like the next, it is derived, and no backup holds it."""
    index_steps: str
    """How many actions were indexed after each step."""

    def change(self, version: int) -> str:
        return f"{self.main}:change:{version}"


_PARTS = [field.name for field in fields(AdventureKeys)[1:]]


@lru_cache(maxsize=1024)
def adventure(adventure_id: str) -> AdventureKeys:
    main = f"{PREFIX}adventure:{adventure_id}"
    return AdventureKeys(main, *(f"{main}:{part}" for part in _PARTS))
