import re

MOST_ALARM = 5
HELP = "Whatever you Do is rolled for. The right tool spares you some noise. /plan shows the job."

# What is in the way, the tool that suits it, and how it looks once you are past.
OBSTACLES = [
    ("A mastiff lies across the gate, dreaming of dinner.", "sausage", "The dog is behind you."),
    ("The side door has a small, smug lock.", "hatpin", "The door sighs open."),
    ("The gallery is strung with wires too fine to see.", "flour", "You step over the last wire."),
    ("The accordion sits across a floor built to creak.", "shoes", "It is in your arms."),
]

# What each of the dice's outcomes does: obstacles passed, and noise made.
EFFECTS = {
    "triumph": (1, -1),
    "success": (1, 0),
    "mixed": (1, 1),
    "failure": (0, 2),
    "disaster": (0, 3),
}

job = state.setdefault("job", {"passed": 0, "alarm": 0})


def is_over():
    return job["passed"] == len(OBSTACLES) or job["alarm"] == MOST_ALARM


def last_roll():
    """Script sets share the text but not their state, so read the roll from the player's action."""
    found = history and re.search(r"\[d20: \d+, (\w+)\]\s*$", history[-1]["text"])
    return found.group(1) if found else None
