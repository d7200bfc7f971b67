"""What every kind of archive offers. An object is written once, under a name that is new."""

import secrets
from typing import NamedTuple, Protocol, Self

from game.refusals import Refusal

HOW_TO_MEND = "docs/archive.md says how to bring one adventure back from a backup."


class ArchiveUnavailable(Refusal):
    """Callers get the message. The cause is for the operator, and may name a path or a host."""

    def __init__(self, cause: str) -> None:
        message = "This is kept in the archive, which cannot be used just now. Nothing is lost."
        super().__init__("archive_unavailable", message)
        self.cause = cause


class Missing(ArchiveUnavailable):
    """It is not taken for lost, since an empty mount point or a mistyped URL looks the same."""

    def __init__(self, place: "Place") -> None:
        super().__init__(
            f"The archive lacks object {place.name} of adventure {place.adventure_id}. Check that "
            "TALEHOST_ARCHIVE_URL is the same for every process, and that its storage is mounted. "
            f"If the object is really lost, {HOW_TO_MEND}"
        )
        self.message = "This is kept in the archive, and cannot be found there."


class Place(NamedTuple):
    adventure_id: str
    name: str

    @classmethod
    def new(cls, adventure_id: str) -> Self:
        return cls(adventure_id, secrets.token_hex(6))

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*text.split("/"))

    def __str__(self) -> str:
        return f"{self.adventure_id}/{self.name}"


class Archive(Protocol):
    """Safe to share between threads. Any call may raise `ArchiveUnavailable`."""

    def put(self, place: Place, content: bytes) -> None:
        """Once it returns, a power cut loses nothing."""

    def get(self, place: Place) -> bytes: ...

    def places_of(self, adventure_id: str) -> list[Place]: ...

    def delete(self, place: Place) -> None:
        """It need not be there."""
