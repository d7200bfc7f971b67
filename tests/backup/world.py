"""A little of everything that users store, and how to see that it is all there."""

from tests.harness.client import Adventure, Client

FOR_EVER = 10**9
_COUNT = "state.count = (state.count || 0) + 1; "
SCENARIO = {
    "name": "The Ferry ⛴",
    "prompt": "You are ${Name?}, and the ferry is late.",
    "memory": "The river is wide.",
    "authors_note": "Keep it quiet.",
    "scripts": {
        "library": "const half = '😀'[0]\r\n",
        "input": _COUNT + "addWorldEntry('log', text + half); quests.push({quest: text}); text",
    },
    "addons": [
        {"name": "tide", "engine": "js2py", "scripts": {"output": _COUNT + "`${text} (tide)`"}},
        {
            "name": "gulls",
            "engine": "python",
            "scripts": {"output": "def modifier(text):\n    return text + ' (gulls)'"},
        },
    ],
    "world_entries": [{"keys": "ferry", "entry": "It leaks.", "colour": {"hull": "red"}}],
    "actions": [{"name": "Ring", "prompt": "Ring the bell", "cooldown": FOR_EVER}],
}


def populate(admin):
    editor, frontend = admin.with_key("editor", "Editor"), admin.with_key("frontend", "Game")
    scenario = editor.scenario(name="A draft")
    editor.put(f"/v1/scenarios/{scenario}", SCENARIO)
    adventure = frontend.adventure(scenario, seed=7, placeholders={"Name?": "a tinker"})
    adventure.play("start")
    frontend.put(
        f"{adventure.path}/actors/Ferryman", {"factions": ["Guild"], "description": "Old."}
    )
    adventure.mod("MinAI_SetContext", ["Weather", "sky", "Fog lies low.", FOR_EVER])
    adventure.mod("MinAI_RegisterAction", ["Row", "Row across", "", "", "", 1, 0, FOR_EVER])
    called = adventure.play("say", "Over here", narrator="client", speaker="Ferryman")
    adventure.answer(called, " A bell answers.", action={"name": "Ring"})
    frontend.post(f"/v1/turns/{adventure.play(narrator='client')['id']}/cancel")
    adventure.play("do", "wait")
    adventure.play("retry")
    adventure.play("do", "swim")
    frontend.post(f"{adventure.path}/undo")
    adventure.mod("MinAI_RegisterEvent", ["A heron lands.", "info"])
    return {
        "editor": editor.key,
        "frontend": frontend.key,
        "scenario": scenario,
        "adventure": adventure.id,
        "token": adventure.token,
        "turn": called["id"],
    }


def answers(admin, world):
    scenario, adventure = (
        f"/v1/scenarios/{world['scenario']}",
        f"/v1/adventures/{world['adventure']}",
    )
    paths = [
        "/v1/keys",
        *(scenario + it for it in ("", "/revisions", "/revisions/1")),
        *(adventure + it for it in ("", "/export", "/turns")),
        f"/v1/adventures?scenario_id={world['scenario']}",
        f"/v1/turns/{world['turn']}/trace",
    ]
    return {path: admin.get(path) for path in paths}


def as_far_as(then, now):
    """`now` without the fields that were added since `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: as_far_as(then[name], now[name]) for name in now if name in then}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def assert_plays_on(url, world):
    frontend = Client(url, world["frontend"])
    adventure = Adventure(frontend, world["adventure"], world["scenario"], world["token"])
    with adventure.events(after="0") as events:
        command = next(it for it in events if it["event"] == "CHIM_CommandReceived")
    assert command["data"]["command"] == "ExtCmdRing"

    assert frontend.post(f"{adventure.path}/redo")["state"]["count"] == 4
    frontend.post(f"{adventure.path}/undo")
    assert frontend.post(f"{adventure.path}/undo")["state"]["count"] == 2
    turn = adventure.narrate("do", "board the ferry", " It rocks.", speaker="Ferryman")
    assert turn["output"] == " It rocks. (tide) (gulls)"
    assert all(it in turn["context"] for it in ("leaks", "Fog lies low", "heron", "Old.", "tinker"))
    assert [it["name"] for it in turn["actions"]] == ["Row"]
    assert adventure.by_token().play()["status"] == "completed"
    assert len(Client(url, world["editor"]).get("/v1/scenarios")["items"]) == 1


def branch_out(editor):
    """An adventure that is pinned to a draft with `lore`, and whose last turn has two takes."""
    scenario = editor.scenario({"output": "'Published.'"})
    draft = {"name": "Draft", "prompt": "You wake.", "scripts": {"output": "state.said = text"}}
    draft |= {"lore": {}, "world_entries": [{"keys": "/t[vw]o/i", "entry": "A pair."}]}
    editor.put(f"/v1/scenarios/{scenario}?publish=false", draft)
    adventure = editor.adventure(scenario, revision=2)
    adventure.narrate("start", "", " One.")
    adventure.narrate("retry", "", " Two.")
    return adventure


def assert_still_branches(adventure):
    client, path = adventure.client, adventure.path
    takes = client.get(f"{path}/takes")["items"]
    assert [(it["output"], it["current"]) for it in takes] == [(" One.", False), (" Two.", True)]
    assert client.post(f"{path}/takes/{takes[0]['id']}")["state"]["said"] == " One."
    assert adventure.narrate("continue", "", " Three.")["output"] == " Three."
    assert "A pair." in adventure.play("say", "Two")["context"]
    assert client.adventure(adventure.scenario_id).play("start")["output"] == "Published."
    asked = {"scenario_id": adventure.scenario_id, "revision": 2}
    client.with_key("frontend").post("/v1/adventures", asked, 404)
