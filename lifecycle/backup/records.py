"""The lines of a backup, and of the archive's objects.

Stored values go in byte for byte, so a backup has the format version of the Redis that it came
from, and one migration serves both. Indexes are left out, and rebuilt.
"""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter

from lifecycle.migration import version_1
from store.adventures import turns

Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{24}$")]
HashName = Literal["main", "entries", "mods", "checkpoints", "bases", "inbox", "outbox"]
ListName = Literal["story", "done", "undone", "receipts", "lines"]
HASHES: tuple[HashName, ...] = get_args(HashName)
LISTS: tuple[ListName, ...] = get_args(ListName)


class Line(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")


class Header(Line):
    kind: Literal["talehost-backup"]
    format_version: int


class KeyRecord(Line):
    kind: Literal["key"] = "key"
    id: Id
    value: bytes


class RevokedRecord(Line):
    kind: Literal["revoked"] = "revoked"
    id: Id


class BudgetRecord(Line):
    """A key's, or that of each of its players. A player's own is in their record."""

    kind: Literal["budget"] = "budget"
    name: str
    value: bytes


class PlayerRecord(Line):
    kind: Literal["player"] = "player"
    id: Id
    fields: dict[str, bytes]


class ScenarioRecord(Line):
    kind: Literal["scenario"] = "scenario"
    id: Id
    fields: dict[str, bytes]


class TurnRecord(Line):
    kind: Literal["turn"] = "turn"
    adventure_id: Id
    fields: dict[str, bytes]


class ChangeRecord(Line):
    kind: Literal["change"] = "change"
    adventure_id: Id
    version: int
    value: bytes
    expires_at: float | None = None
    """Only in the archive. A restore gives it the whole of a trace's time again."""


class AdventureRecord(Line):
    """It follows its turns and changes, so that an adventure which is there is whole."""

    kind: Literal["adventure"] = "adventure"
    id: Id
    hashes: dict[HashName, dict[str, bytes]]
    lists: dict[ListName, list[bytes]]
    events: dict[str, bytes]
    expiries: dict[str, float] = {}
    """Of its events and receipts. This and the next two are only in the archive."""
    index: dict[str, bytes] = {}
    """It could be built again, but the turn that wakes the adventure would recall too little."""
    index_steps: list[int] = []


class End(Line):
    kind: Literal["end"] = "end"


class TurnRecord1(Line):
    kind: Literal["turn"]
    adventure_id: Id
    value: bytes

    def upgraded(self) -> TurnRecord:
        head, fields = version_1.turn_of(self.value)
        fields["head"] = turns.packed_head(head)
        return TurnRecord(adventure_id=self.adventure_id, fields=fields)


class AdventureRecord1(Line):
    kind: Literal["adventure"]
    id: Id
    fields: dict[str, bytes]
    entries: dict[str, bytes]
    story: list[bytes]
    done: list[bytes]
    undone: list[bytes]
    mods: bytes | None
    events: dict[str, bytes]
    receipts: list[bytes] = []

    def upgraded(self) -> AdventureRecord:
        mods, lines = version_1.mods_of(self.mods) if self.mods else ({}, [])
        return AdventureRecord(
            id=self.id,
            hashes={"main": self.fields, "entries": self.entries, "mods": mods},
            lists={name: lines if name == "lines" else getattr(self, name) for name in LISTS},
            events=self.events,
        )


Record = (
    KeyRecord
    | RevokedRecord
    | BudgetRecord
    | PlayerRecord
    | ScenarioRecord
    | TurnRecord
    | ChangeRecord
    | AdventureRecord
)
Record1 = KeyRecord | ScenarioRecord | TurnRecord1 | ChangeRecord | AdventureRecord1
LINES_BY_VERSION: dict[int, TypeAdapter[Record | Record1 | End]] = {
    1: TypeAdapter(Annotated[Record1 | End, Field(discriminator="kind")]),
    2: TypeAdapter(Annotated[Record | End, Field(discriminator="kind")]),
}


def left_out(what: str) -> str:
    return f"The {what} is damaged, and was left out."
