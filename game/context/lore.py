"""Which world entries the story has called up."""

from collections.abc import Sequence

from game.adventure import Action
from game.context.parts import Part
from game.entries import Entries
from game.text import units

SCANNED_ACTIONS = 4


def triggered_lore(entries: Entries, story: Sequence[Action], room: int) -> list[Part]:
    """In the entries' own order. Where not all fit, those mentioned last are chosen."""
    recent = _recent_text(story).casefold()
    mentions = {
        at: last
        for at, entry in enumerate(entries)
        if (last := max((_last_mention(key, recent) for key in entry.triggers), default=-1)) >= 0
    }
    chosen = {}
    for at in sorted(mentions, key=lambda at: -mentions[at]):
        fields = entries[at].fields
        text = fields.get("entry")
        if isinstance(text, str) and text and (cost := units(text) + len("\n\n")) <= room:
            room -= cost
            chosen[at] = Part(source="lore", text=text, label=str(fields.get("title") or ""))
    return [chosen[at] for at in sorted(chosen)]


def _recent_text(story: Sequence[Action]) -> str:
    """The last few actions. Mods' lines among them are scanned, and push none of them out."""
    told = [at for at, action in enumerate(story) if action.type != "event"]
    start = told[-SCANNED_ACTIONS] if len(told) >= SCANNED_ACTIONS else 0
    return "".join(action.gap + action.text for action in story[start:])


def _last_mention(key: str, text: str) -> int:
    """A space at either end of a key stands for the edge of a word, so " Al " skips "also"."""
    word = key.strip()
    at = text.rfind(word)
    while at >= 0:
        end = at + len(word)
        joined_before = key[0].isspace() and text[max(at - 1, 0) : at].isalnum()
        joined_after = key[-1].isspace() and text[end : end + 1].isalnum()
        if not joined_before and not joined_after:
            break
        at = text.rfind(word, 0, end - 1)
    return at
