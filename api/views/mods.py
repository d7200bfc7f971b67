"""What mods have registered, with the time that each thing has left."""

from typing import Self

from game.mods.actions import as_registration
from game.mods.registry import Actor, Fact, Mods, Registration
from game.reports import Offer
from game.scenario import Scenario
from game.values import Value


class ContextView(Value):
    mod: str
    key: str
    npc: str | None
    text: str
    ttl_left: float

    @classmethod
    def of(cls, fact: Fact, now: float) -> Self:
        return cls(**fact.model_dump(exclude={"expires_at"}), ttl_left=fact.expires_at - now)


class ActionView(Offer):
    npc: str | None
    description: str
    tags: tuple[str, ...]
    cooldown: float
    cooldown_left: float
    ttl_left: float | None
    """Null for one of the scenario's built-in actions."""

    @classmethod
    def of(cls, action: Registration, mods: Mods, now: float) -> Self:
        return cls(
            **action.offer.model_dump(),
            **action.model_dump(exclude={"offer", "expires_at"}),
            cooldown_left=mods.cooldown_left(action, now),
            ttl_left=action.expires_at - now if action.expires_at else None,
        )


class ActorView(Value):
    name: str
    factions: tuple[str, ...]
    description: str

    @classmethod
    def of(cls, actor: Actor) -> Self:
        return cls(name=actor.name, factions=actor.factions, description=actor.description)


class ModsView(Value):
    """Times are in seconds."""

    contexts: list[ContextView]
    actions: list[ActionView]
    actors: list[ActorView]
    lines: tuple[str, ...]
    """Waiting for the next turn to take them into the story."""

    @classmethod
    def of(cls, mods: Mods, scenario: Scenario, now: float) -> Self:
        mods = mods.at(now)
        actions = (*map(as_registration, scenario.actions), *mods.registrations)
        return cls(
            contexts=[ContextView.of(fact, now) for fact in mods.facts],
            actions=[ActionView.of(action, mods, now) for action in actions],
            actors=[ActorView.of(actor) for actor in mods.actors],
            lines=mods.lines,
        )
