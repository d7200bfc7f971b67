"""The 75% rule: how much of the context scripts may change."""

from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from game.reports import TurnWarning
from game.text import as_units, tail, units


@dataclass(frozen=True)
class Ruling:
    text: str
    """What the model gets."""
    change: float
    warnings: tuple[TurnWarning, ...]


def judge_edit(original: str, edited: str, max_chars: int, max_change: float) -> Ruling:
    warnings = []
    if (length := units(edited)) > max_chars:
        edited = tail(edited, max_chars)
        message = (
            f"The context hook returned {length:,} characters, so only the last {max_chars:,} "
            "were kept. Cut the text to info.maxChars to choose what goes."
        )
        warnings.append(TurnWarning(code="context_truncated", message=message))
    change = measure_change(original, edited)
    if change <= max_change:
        return Ruling(edited, change, tuple(warnings))
    message = (
        f"The context hook changed {change:.1%} of the context and the limit is "
        f"{max_change * 100:g}%, so the model got the original. A short context makes any addition "
        "count for more: lengthen the prompt or the memory, add text through state.memory, which "
        "is not counted, or ask an admin to raise the scenario's max_context_change."
    )
    warnings.append(
        TurnWarning(
            code="context_change_exceeded", message=message, change=change, limit=max_change
        )
    )
    return Ruling(original, change, tuple(warnings))


def measure_change(original: str, edited: str) -> float:
    """The Levenshtein distance as a share of the longer text."""
    if original == edited:
        return 0.0
    one, other = as_units(original), as_units(edited)
    longer = max(len(one), len(other))
    # With a hint the work grows with the size of the edit, not with the square of the text.
    return Levenshtein.distance(one, other, score_hint=abs(len(one) - len(other)) + 32) / longer
