"""The seven MinAI events. Each class lists its arguments in the order a Papyrus mod pushes them."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from game.mods.registry import Fact, Mods, Registration, put
from game.moves import player_says
from game.refusals import Invalid, require_within
from game.reports import Offer
from game.scenario import ActionName, Name, Seconds
from game.settings import GameSettings
from game.values import Sent

Tags = Annotated[list[Name], Field(max_length=20)]


class Event(Sent):
    model_config = ConfigDict(strict=True, alias_generator=to_camel)

    def apply(self, mods: Mods, now: float) -> Mods:
        raise NotImplementedError


class LineEvent(Event):
    @property
    def line(self) -> str:
        """As it will stand in the story."""
        raise NotImplementedError

    def apply(self, mods: Mods, now: float) -> Mods:
        return mods.but(lines=(*mods.lines, self.line))


class RegisterEvent(LineEvent):
    event_line: str
    event_type: str

    @property
    def line(self) -> str:
        is_speech = self.event_type.casefold() in ("chat", "chatnf")
        return player_says(self.event_line) if is_speech else f"\n{self.event_line}\n"


class RequestResponse(RegisterEvent):
    target_name: Name


class RequestResponseDialogue(LineEvent):
    speaker_name: Name
    event_line: str
    target_name: Name

    @property
    def line(self) -> str:
        return f'\n{self.speaker_name} says "{self.event_line}"\n'

    def apply(self, mods: Mods, now: float) -> Mods:
        return super().apply(mods, now).hearing(self.speaker_name, now)


class _ContextEvent(Event):
    mod_name: Name
    event_key: Name
    event_value: str

    def _set(self, mods: Mods, npc: str | None, ttl: float, now: float) -> Mods:
        fact = Fact(
            mod=self.mod_name,
            key=self.event_key,
            npc=npc,
            text=self.event_value,
            expires_at=now + ttl,
        )
        return mods.but(facts=put(mods.facts, fact)).at(now)


class SetContext(_ContextEvent):
    ttl: Seconds

    def apply(self, mods: Mods, now: float) -> Mods:
        return self._set(mods, None, self.ttl, now)


class SetContextNPC(_ContextEvent):
    npc_name: Name
    ttl: Seconds

    def apply(self, mods: Mods, now: float) -> Mods:
        return self._set(mods, self.npc_name, self.ttl, now)


class _ActionNames(Event):
    action_name: ActionName
    action_prompt: str
    mcm_description: str


class _ActionNamesForNPC(_ActionNames):
    npc_name: Name


class _ActionTerms(Event):
    target_description: str
    target_enum: str
    enabled: bool | Literal[0, 1]
    cooldown: Seconds
    ttl: Seconds
    tags: Tags = []
    """Only by name: MinAI has no such argument."""

    def _register(self, names: _ActionNames, npc: str | None, mods: Mods, now: float) -> Mods:
        targets = (target.strip() for target in self.target_enum.split(","))
        registration = Registration(
            offer=Offer(
                name=names.action_name,
                prompt=names.action_prompt,
                target_description=self.target_description,
                targets=tuple(dict.fromkeys(filter(None, targets))),
            ),
            npc=npc,
            description=names.mcm_description,
            cooldown=self.cooldown,
            tags=tuple(self.tags),
            expires_at=now + self.ttl if self.enabled else now,
        )
        return mods.but(registrations=put(mods.registrations, registration)).at(now)


# Pydantic lists the fields of the last base first.
class RegisterAction(_ActionTerms, _ActionNames):
    def apply(self, mods: Mods, now: float) -> Mods:
        return self._register(self, None, mods, now)


class RegisterActionNPC(_ActionTerms, _ActionNamesForNPC):
    def apply(self, mods: Mods, now: float) -> Mods:
        return self._register(self, self.npc_name, mods, now)


class ActionResult(LineEvent):
    """Not one of MinAI's: how an action turned out, for the model to see next turn."""

    action_name: ActionName
    result: str

    @property
    def line(self) -> str:
        return f"\n[Result of {self.action_name}: {self.result}]\n"


EVENTS: dict[str, type[Event]] = {
    f"MinAI_{kind.__name__}": kind
    for kind in (
        RegisterEvent,
        RequestResponse,
        RequestResponseDialogue,
        SetContext,
        SetContextNPC,
        RegisterAction,
        RegisterActionNPC,
    )
} | {"Talehost_ActionResult": ActionResult}


def parse_event(name: str, args: list[Any] | dict[str, Any], settings: GameSettings) -> Event:
    """Refuses with the name of the argument at fault."""
    if name not in EVENTS:
        message = f"There is no event {name[:100]!r}. The events are {', '.join(EVENTS)}."
        raise Invalid("unknown_event", message, argument="event")
    kind = EVENTS[name]
    named = _by_name(name, args) if isinstance(args, list) else args
    for argument, value in named.items():
        if isinstance(value, str):
            require_within(argument[:100], len(value), settings.max_mod_text_chars)
    try:
        return kind.model_validate(named)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        argument = str(first["loc"][0])[:100] if first["loc"] else "args"
        has_space = first["type"] == "string_pattern_mismatch"
        problem = "A name is one word, with no spaces" if has_space else first["msg"]
        message = f"{name}, argument {argument}: {problem}."
        raise Invalid("invalid_argument", message, argument=argument) from None


def _by_name(event: str, args: list[Any]) -> dict[str, Any]:
    fields = EVENTS[event].model_fields.items()
    names = [to_camel(name) for name, field in fields if field.is_required()]
    if len(args) != len(names):
        missing = names[len(args) :]
        message = f"{event} takes {len(names)} arguments ({', '.join(names)}), not {len(args)}."
        raise Invalid("invalid_argument", message, argument=missing[0] if missing else "args")
    return dict(zip(names, args, strict=True))
