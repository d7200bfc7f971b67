"""Seeded replies in place of a model's."""

import random

from game.narrators.interface import Prompt, Reply

# Names give the sets that write their own cards something to find.
PEOPLE = ("Mira", "Captain Vorn", "Brother Aldous", "The guard", "Old Hesper", "A tired rider")
DEEDS = (
    "points the way to",
    "brings bad news from",
    "hands you a worn map of",
    "asks what you have heard about",
    "counts the fires burning in",
    "swears never to go back to",
    "sends a boy with a lantern to",
)
PLACES = ("Raven Hollow", "the Ashen Hills", "the Silver Keep", "Marrow Ford", "the lower yard")


def narrate(sentences: int, prompt: Prompt) -> Reply:
    pick = random.Random(prompt.seed).choice
    told = (f" {pick(PEOPLE)} {pick(DEEDS)} {pick(PLACES)}." for _ in range(sentences))
    return Reply(text="".join(told))
