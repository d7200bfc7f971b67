"""A scenario, with or without its source."""

from typing import Any, Self

from game.scenario import Scenario
from game.values import Value
from store.scenarios import ScenarioHead


class ScenarioSummary(Value):
    """All that a frontend sees of a scenario."""

    id: str
    name: str
    description: str
    revision: int
    questions: tuple[str, ...]
    """To answer in `placeholders` when starting an adventure."""
    suspended: bool
    created_at: float
    updated_at: float

    @classmethod
    def of(cls, head: ScenarioHead, **more: Any) -> Self:
        return cls(**head.model_dump(include=set(cls.model_fields)) | more)


class ScenarioView(Scenario, ScenarioSummary):
    owner: str
    context_change_allowed: float
    """The highest `max_context_change` that its editor may set."""
    adventure_count: int
    """Everyone's. Deleting the scenario deletes them too."""


READ_ONLY = ScenarioView.model_fields.keys() - Scenario.model_fields.keys()
