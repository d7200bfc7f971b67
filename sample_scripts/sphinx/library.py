# The library runs before every hook, and its names are the hook's names too.
# `state` and `info` are dicts; `history` and `storyCards` are lists of dicts.
import random
import re

TO_CROSS = 3
HELP = "Say your answer, or /answer WORD. /hint scrambles it for you, once in a game."

# Each riddle, and the words that answer it.
RIDDLES = [
    ("I am written by the foot and rubbed out by the tide.", ["footprint", "track"]),
    ("I wear my hat on fire and grow shorter all evening.", ["candle"]),
    ("I carry my house uphill and sign the road in silver.", ["snail"]),
    ("I go to work by being thrown away, and rest when I am raised.", ["anchor"]),
    ("Undress me, and it is you who will cry.", ["onion"]),
    ("I have a foot on each bank and never get across.", ["bridge"]),
    ("I live in the cliff, and I always have the last word.", ["echo"]),
]

if "game" not in state:
    # `random` is seeded for each turn, so a replayed turn deals the same riddles.
    order = random.sample(range(len(RIDDLES)), len(RIDDLES))
    state["game"] = {"order": order, "right": 0, "lives": 3, "hints": 1, "reply": None}
game = state["game"]
riddle, answers = RIDDLES[game["order"][0]]


def is_over():
    return game["right"] == TO_CROSS or game["lives"] == 0


def player():
    return next((item["answer"] for item in state["placeholders"]), "traveller")


def hint():
    if game["hints"] == 0:
        return "The sphinx only smiles. You have had your hint."
    game["hints"] -= 1
    letters = " ".join(sorted(answers[0].upper(), reverse=True))
    return f"She scratches some letters in the dust: {letters}"


def judge(guess):
    """Score the guess, move on to the next riddle, and return what the sphinx says."""
    words = {word.removesuffix("s") for word in re.findall(r"[a-z]+", guess.lower())}
    print("guessed", sorted(words), "for", answers)  # print writes to the log.
    game["order"].pop(0)
    if words.isdisjoint(answers):
        game["lives"] -= 1
        return f'"No, {player()}: {answers[0]}." She tucks a napkin under her chin.'
    game["right"] += 1
    addStoryCard(answers[0], f"The sphinx is sore that you guessed {answers[0]}.", "Riddle")
    return f'"Oh, well done, {player()}," she says, not meaning it.'
