"""What a mod does, in few words."""

SERVE_FOOD = {
    "actionName": "ServeFood",
    "actionPrompt": "Serve a dish.",
    "mcmDescription": "Lets cooks sell food.",
    "targetDescription": "The dish",
    "targetEnum": "bread, stew",
    "enabled": 1,
    "cooldown": 0,
    "ttl": 600,
}
COMMAND = "CHIM_CommandReceived"
MODEL_KEY = "sk-the-operators-secret"


def happen(adventure, line):
    return adventure.mod("MinAI_RegisterEvent", [line, "info"])


def set_context(adventure, key, text, ttl=600, status=200):
    return adventure.mod("MinAI_SetContext", ["needs", key, text, ttl], status)


def offer(adventure, status=200, **changes):
    event = "MinAI_RegisterActionNPC" if "npcName" in changes else "MinAI_RegisterAction"
    return adventure.mod(event, SERVE_FOOD | changes, status)


def describe(adventure, name, *factions, status=200, **fields):
    body = {"factions": factions, **fields}
    return adventure.client.put(f"{adventure.path}/actors/{name}", body, status)


def registered(adventure):
    return adventure.client.get(f"{adventure.path}/mods")


def offered(adventure, **fields):
    return [action["name"] for action in adventure.play(**fields)["actions"]]


def serve(adventure, dish, kind="continue", text=" There.", name="ServeFood", **fields):
    """A turn in which the narrator takes an action."""
    turn = adventure.play(kind, narrator="client", **fields)
    return adventure.answer(turn, text, action={"name": name, "target": dish})


def until_ended(events, turn):
    """The stream's events, up to the one that ends this turn."""
    seen = []
    for event in events:
        seen.append(event)
        if event["data"].get("id") == turn["id"] and event["data"]["ended_at"]:
            return seen
    raise AssertionError("the stream closed first")


def commands_sent(adventure, after="0"):
    """All commands on the stream. One more turn marks its end."""
    last = adventure.play(narrator="client")
    adventure.client.post(f"/v1/turns/{last['id']}/cancel")
    with adventure.events(after) as events:
        return [it for it in until_ended(events, last) if it["event"] == COMMAND]


def dishes_sent(adventure, after="0"):
    return [event["data"]["parameter"] for event in commands_sent(adventure, after)]
