"""The base of every stored or served value, and its JSON form.

Scripts cut emoji in half, so any string may hold a lone surrogate. Pydantic's own JSON reader and
writer refuse those; the standard library's escape them, so all JSON goes through here.
"""

import json
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


def to_json(value: object) -> str:
    """Compact, ASCII-only JSON."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


class Value(BaseModel):
    """An immutable record that refuses fields it does not know."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )

    def but(self, **changes: Any) -> Self:
        """A copy with some fields replaced."""
        return self.model_copy(update=changes)

    def to_json(self) -> str:
        return to_json(self.model_dump())

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.model_validate(json.loads(text))
