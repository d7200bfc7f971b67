"""Which actions the model is offered, and which of its choices become commands."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from game.mods.registry import Mods, Registration, fold
from game.narrators.interface import Choice
from game.reports import Command, Offer, TurnWarning
from game.scenario import BuiltInAction

NARRATOR = "Narrator"
_NO_BUILT_INS = "noactionsfaction"
_WITHHELD_TAGS = {"nonsfwactionsfaction": {"nsfw", "sex"}, "nosexactionsfaction": {"sex"}}


def on_offer(
    built_ins: Iterable[BuiltInAction], mods: Mods, speaker: str | None, now: float
) -> tuple[Registration, ...]:
    """Of several with one name, an NPC's own counts first, then a mod's, then the scenario's."""
    actor = mods.actor(speaker)
    factions = fold("\n".join(actor.factions)) if actor else ""
    withheld = {tag for text, tags in _WITHHELD_TAGS.items() if text in factions for tag in tags}
    candidates = [
        *(() if _NO_BUILT_INS in factions else map(as_registration, built_ins)),
        *(it for it in mods.registrations if it.npc is None),
        *(it for it in mods.registrations if it.npc and fold(it.npc) == fold(speaker)),
    ]
    return tuple(
        action
        for action in {fold(it.offer.name): it for it in candidates}.values()
        if withheld.isdisjoint(map(fold, action.tags)) and not mods.cooldown_left(action, now)
    )


def as_registration(action: BuiltInAction) -> Registration:
    offer = Offer(**action.model_dump(include=set(Offer.model_fields)))
    return Registration(offer=offer, cooldown=action.cooldown, tags=action.tags, expires_at=0)


@dataclass(frozen=True)
class Taken:
    actions: tuple[Registration, ...]
    commands: tuple[Command, ...]
    warnings: tuple[TurnWarning, ...]


def take(choices: Iterable[Choice], offered: Sequence[Registration], speaker: str | None) -> Taken:
    available = {fold(action.offer.name): action for action in offered}
    actions, commands, warnings = [], [], []
    for choice in choices:
        action = available.get(fold(choice.name))
        target = _target(action.offer, choice) if action else None
        if action is None:
            message = f"The action {choice.name[:100]!r} was not on offer, so it was dropped."
            warnings.append(TurnWarning(code="action_not_offered", message=message))
        elif target is None:
            message = (
                f"{(choice.target or '')[:100]!r} is not a target of {action.offer.name}, "
                "so the action was dropped."
            )
            warnings.append(TurnWarning(code="action_target_not_listed", message=message))
        else:
            if action.cooldown:
                del available[fold(choice.name)]
            actions.append(action)
            name = f"ExtCmd{action.offer.name}"
            commands.append(
                Command(speaker_name=speaker or NARRATOR, command=name, parameter=target)
            )
    return Taken(tuple(actions), tuple(commands), tuple(warnings))


def _target(offer: Offer, choice: Choice) -> str | None:
    if not offer.targets:
        return choice.target or ""
    return next((it for it in offer.targets if fold(it) == fold(choice.target).strip()), None)
