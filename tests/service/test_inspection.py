"""An author's tools: traces, one-hook trials and replays."""

CHANCY = {
    "input": "state.roll = Math.random(); state.at = Date.now(); addWorldEntry('k', text); text",
    "context": "text + '\\nWhisper ' + history.length + ' ' + worldEntries.length",
    "output": "text + Math.random()",
}


def test_a_trace_says_where_each_part_came_from_and_what_changed(editor):
    lore = [{"keys": "well", "entry": "It is deep."}]
    adventure = editor.started(CHANCY, memory="You are Ann.", world_entries=lore)
    turn = adventure.narrate("do", "drink from the well", " Cold.")
    trace = editor.get(f"/v1/turns/{turn['id']}/trace")

    parts = trace["context_parts"]
    assert "".join(part["text"] for part in parts) == turn["context"]
    by_source = {
        source: "".join(it["text"] for it in parts if it["source"] == source)
        for source in ("memory", "lore", "script")
    }
    assert (
        "Ann" in by_source["memory"]
        and "deep" in by_source["lore"]
        and "Whisper" in by_source["script"]
    )
    assert (trace["reply"]["text"], trace["hooks"][2]["given"]) == (" Cold.", " Cold.")
    [state], [entry] = trace["changes"]["states"], trace["changes"]["world_entries"]
    assert state["before"] != state["after"] == adventure.read()["state"]
    assert (entry["before"], entry["after"]["entry"]) == (None, turn["input"])


def test_any_past_turn_replays_exactly(editor):
    adventure = editor.started(CHANCY)
    turns = [adventure.play("do", "one"), adventure.play("retry"), adventure.play("say", "two")]
    editor.post(f"{adventure.path}/undo")
    editor.patch(adventure.path, {"memory": "Changed.", "last_output": " Edited."})
    editor.delete(f"{adventure.path}/world-entries/1")
    turns.append(adventure.play())
    before = adventure.read()

    for turn in turns:
        again = editor.post(f"/v1/turns/{turn['id']}/replay")
        assert (again["differences"], again["turn"]["output"]) == ([], turn["output"])
    assert adventure.read() == before


def test_a_replay_against_the_newest_revision_shows_what_changed(editor):
    adventure = editor.started(CHANCY)
    turn = adventure.narrate("do", "one", " Two.")
    revised = {"name": "N", "scripts": CHANCY | {"output": "state.loud = 1; text.toUpperCase()"}}
    editor.put(f"/v1/scenarios/{adventure.scenario_id}", revised)

    again = editor.post(f"/v1/turns/{turn['id']}/replay?revision=newest")
    assert (again["turn"]["output"], again["turn"]["revision"]) == (" TWO.", 2)
    assert again["differences"] == ["output", "hooks", "states"]
    assert editor.post(f"/v1/turns/{turn['id']}/replay")["differences"] == []


def test_a_trial_runs_one_hook_on_given_text_and_state(editor):
    script = "state.gold += 1; log(memory, worldEntries[0].entry); text + state.gold"
    lore = [{"keys": "k", "entry": "lore"}]
    scenario = editor.scenario({"input": script}, memory="Mem", world_entries=lore)
    asked = {"scenario_id": scenario, "hook": "input", "text": "Gold: ", "state": {"gold": 4}}
    trial = editor.post("/v1/trials", asked)

    assert (trial["text"], trial["state"]["gold"]) == ("Gold: 5", 5)
    assert trial["hooks"][0]["logs"] == ["Mem lore"]
    assert editor.get("/v1/adventures")["items"] == []


def test_a_trials_state_has_the_memory_that_scripts_count_on(editor):
    scenario = {"name": "N", "scripts": {"input": "state.memory.authorsNote = 'Grim.'; text"}}
    asked = {"scenario": scenario, "hook": "input", "text": "", "state": {"gold": 4}}
    trial = editor.post("/v1/trials", asked)
    assert trial["state"] == {"memory": {"authorsNote": "Grim."}, "gold": 4}


def test_a_trial_takes_unsaved_scripts_and_reports_their_faults(editor):
    def trial(script, status=200):
        scenario = {"name": "N", "scripts": {"context": script}}
        return editor.post(
            "/v1/trials", {"scenario": scenario, "hook": "context", "text": "abcd"}, status
        )

    assert trial("\nnull.x")["error"]["line"] == 2
    assert trial("for (;;);")["error"]["code"] == "timeout"
    assert trial("(", 422)["code"] == "syntax_error"
    assert [(it["code"], it["change"]) for it in trial("'wxyz'")["warnings"]] == [
        ("context_change_exceeded", 1)
    ]
    editor.post("/v1/trials", {"hook": "input", "text": ""}, 422)
