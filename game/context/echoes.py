"""Noticing an output that is the context over again, as a context script in the wrong tab gives."""

from collections import Counter

from game.narrators.stand_in import LABEL
from game.reports import TurnWarning

PHRASE_WORDS = 4
FEWEST_PHRASES = 5
REPEATED_SHARE = 0.6

_REPEATS = TurnWarning(
    code="output_repeats_context",
    message="The output repeats most of the context, and has joined the story. If a script does "
    "this, its code probably belongs in the context hook, not in the output hook.",
)


def echo_of(context: str, reply: str, output: str) -> list[TurnWarning]:
    """A warning if most of the context's phrases are in the output."""
    if len(output) < REPEATED_SHARE * len(context):
        return []
    given, written = _phrases(context), _phrases(output)
    if reply.startswith(LABEL):  # The stand-in's few sentences come round again by chance.
        written -= _phrases(reply)
    repeated = len(given & written)
    return [_REPEATS] if repeated >= max(REPEATED_SHARE * len(given), FEWEST_PHRASES) else []


def _phrases(text: str) -> Counter[tuple[str, ...]]:
    words = text.split()
    return Counter(zip(*(words[start:] for start in range(PHRASE_WORDS)), strict=False))
