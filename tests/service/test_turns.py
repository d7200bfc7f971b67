"""A turn, from the request through the queue and the jail to the commit."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

import pytest

COUNTER = {
    "library": "const bump = name => { state[name] = (state[name] || 0) + 1 }",
    "input": "bump('inputs'); log('heard', text.length); ({text: text.replace('cat', 'dog')})",
    "context": "bump('contexts'); ({text: text + '!'})",
    "output": "bump('outputs'); state.message = 'Done'; addWorldEntry('k', 'v'); text + ' End.'",
}


def test_a_turn_runs_all_three_hooks_and_commits(editor):
    adventure = editor.started(COUNTER)
    turn = adventure.narrate("do", "pet the cat", " It purrs.")

    assert turn["status"] == "completed"
    assert turn["input"] == "\n> You pet the dog.\n"
    assert turn["context"].endswith("\n> You pet the dog.\n!")
    assert (turn["output"], turn["message"]) == (" It purrs. End.", "Done")
    assert [hook["hook"] for hook in turn["hooks"]] == ["input", "context", "output"]
    assert turn["hooks"][0]["logs"] == ["heard 20"]
    assert editor.get(f"/v1/turns/{turn['id']}") == turn
    after = adventure.read()
    assert [after["state"][name] for name in ("inputs", "contexts", "outputs")] == [2, 2, 2]
    assert [entry["entry"] for entry in after["world_entries"]] == ["v", "v"]
    assert after["action_count"] == 3
    assert after["history"][-1] == {"id": ANY, "type": "continue", "text": " It purrs. End."}


def test_the_stand_in_says_what_it_is(editor):
    assert "Stand-in" in editor.started().play()["output"]


def test_nothing_changes_while_a_turn_awaits_its_model(editor):
    adventure = editor.started(COUNTER)
    before = adventure.read()
    turn = adventure.play("do", "wait", narrator="client")

    assert turn["status"] == "awaiting_model"
    assert adventure.read() == before | {"turn_in_flight": turn["id"]}


def test_waiting_turns_hold_no_worker(editor):
    scenario = editor.scenario(COUNTER)
    more_than_workers = [editor.adventure(scenario) for _ in range(5)]
    waiting = [it.play("start", narrator="client") for it in more_than_workers]

    assert {turn["status"] for turn in waiting} == {"awaiting_model"}
    assert editor.adventure(scenario).play("start")["status"] == "completed"


def test_start_comes_first_and_once(editor):
    adventure = editor.adventure(editor.scenario())
    assert adventure.play("do", "run", 409)["code"] == "not_started"
    adventure.play("start")
    assert adventure.play("start", status=409)["code"] == "already_started"


def test_one_turn_is_in_flight_at_a_time(editor):
    adventure = editor.started()
    move = {"type": "continue", "narrator": "client"}
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: editor.send("POST", f"{adventure.path}/turns", move), range(8))
        assert sorted(it.status_code for it in answers) == [200] + [409] * 7
    assert editor.post(f"{adventure.path}/undo", status=409)["code"] == "turn_in_flight"
    assert editor.patch(adventure.path, {"memory": "x"}, 409)["code"] == "turn_in_flight"


def test_an_idempotency_key_plays_a_turn_once(editor):
    adventure, once = editor.started(COUNTER), {"Idempotency-Key": "a:b *"}
    with ThreadPoolExecutor(4) as pool:
        turns = list(pool.map(lambda _: adventure.play("do", "knock", headers=once), range(4)))
    turns.append(adventure.play("do", "knock", headers=once))

    assert all(turn == turns[0] for turn in turns)
    assert adventure.read()["state"]["inputs"] == 2
    assert adventure.play("do", "kick", 409, once)["code"] == "idempotency_key_reused"
    assert editor.started().play("do", "knock", headers=once)["id"] != turns[0]["id"]


def test_the_same_output_can_be_sent_again_but_no_other(editor):
    adventure = editor.started(COUNTER)
    turn = adventure.narrate("continue", "", " One.")

    assert adventure.answer(turn, " One.") == turn
    assert adventure.answer(turn, " Two.", 409)["code"] == "not_awaiting_model"
    assert adventure.answer(adventure.play(), " Mine.", 409)["code"] == "not_awaiting_model"
    assert adventure.read()["state"]["outputs"] == 3


def test_respond_async_answers_at_once_and_the_turn_goes_on(editor):
    adventure = editor.started()
    answer = editor.send(
        "POST", f"{adventure.path}/turns", {"type": "continue"}, headers={"Prefer": "respond-async"}
    )

    assert (answer.status_code, answer.json()["status"]) == (202, "queued")
    assert answer.headers["location"] == f"/v1/turns/{answer.json()['id']}"
    assert adventure.ended(answer.json())["status"] == "completed"


def test_a_stopped_turn_keeps_its_state_and_calls_no_model(editor):
    adventure = editor.adventure(editor.scenario({"input": "state.seen = 1; ({stop: true})"}))
    turn = adventure.play("start")

    assert (turn["status"], turn["context"], turn["output"]) == ("stopped", None, None)
    assert adventure.read()["state"]["seen"] == 1


@pytest.mark.parametrize("hook", ["input", "context", "output"])
@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("null.x", "script_error"),
        ("for (;;);", "timeout"),
        ("for (const all = [];;) all.push(new Uint8Array(1e9))", "memory_limit"),
    ],
)
def test_a_faulty_hook_fails_its_turn_alone(editor, hook, fault, code):
    script = f"state.n = 1; addWorldEntry('a', 'b')\nif (text.includes('BOOM')) {{ {fault} }}\ntext"
    adventure = editor.started({hook: script})
    before = adventure.read()
    turn = adventure.narrate("do", "BOOM", "BOOM")

    assert (turn["status"], turn["error"]["code"], turn["error"]["hook"]) == ("failed", code, hook)
    assert adventure.read() == before | {"last_turn": turn["id"]}
    assert adventure.play("do", "go on")["status"] == "completed"


@pytest.mark.parametrize(("changed", "stands"), [(75, True), (76, False)])
def test_an_edit_of_exactly_the_limit_stands(editor, changed, stands):
    script = f"state.ran = true; '#'.repeat({changed}) + text.slice({changed})"
    adventure = editor.adventure(
        editor.scenario({"context": script}, prompt="a" * 100, dialect="classic")
    )
    turn = adventure.play("start")

    assert len(turn["context"]) == 100
    assert ("#" in turn["context"]) is stands
    warned = [(it["code"], it["change"], it["limit"]) for it in turn["warnings"]]
    assert warned == ([] if stands else [("context_change_exceeded", 0.76, 0.75)])
    assert adventure.read()["state"]["ran"]


def test_a_turn_keeps_its_revision_and_the_next_takes_the_newest(editor):
    adventure = editor.started({"output": "'old'"})
    turn = adventure.play(narrator="client")
    editor.put(
        f"/v1/scenarios/{adventure.scenario_id}", {"name": "N", "scripts": {"output": "'new'"}}
    )

    assert adventure.answer(turn, "x")["output"] == "old"
    assert adventure.play()["output"] == "new"


def test_half_an_emoji_survives_everywhere(editor):
    half = "\ud83d"
    script = "h = '😀'[0]; state[h] = h; log(h); addStoryCard(h, h); storyCards[0][h] = h; text + h"
    adventure = editor.started({"output": script}, memory=half)
    turn = adventure.narrate("say", half, half)

    assert (turn["output"], turn["hooks"][0]["logs"]) == (half + half, [half])
    after = adventure.read()
    assert (after["state"][half], after["memory"], after["world_entries"][0][half]) == (half,) * 3
    assert editor.get(f"{adventure.path}/world-entries")["items"] == after["world_entries"]
    assert editor.post(f"/v1/turns/{turn['id']}/replay")["differences"] == []
    copy = editor.post("/v1/adventures/import", editor.get(f"{adventure.path}/export"), 201)
    assert editor.get(f"/v1/adventures/{copy['id']}")["state"] == after["state"]


def test_a_seed_decides_the_dice(editor):
    scenario = editor.scenario({"output": "String(Math.random())"})
    seeds = (1, 1, 2, None, None)
    rolls = [editor.adventure(scenario, seed=seed).play("start")["output"] for seed in seeds]
    assert rolls[0] == rolls[1]
    assert len(set(rolls)) == 4


def test_placeholders_fill_the_opening(editor):
    scenario = editor.scenario(prompt="You are ${Name?}.")
    assert editor.get(f"/v1/scenarios/{scenario}")["questions"] == ["Name?"]
    adventure = editor.adventure(scenario, placeholders={"Name?": "Ann"})
    assert adventure.play("start")["input"] == "You are Ann."


def test_a_cancelled_turn_frees_its_adventure(editor):
    adventure = editor.started()
    turn = adventure.play(narrator="client")

    assert editor.post(f"/v1/turns/{turn['id']}/cancel")["error"]["code"] == "cancelled"
    assert editor.post(f"/v1/turns/{turn['id']}/cancel", status=409)["code"] == "turn_ended"
    adventure.answer(turn, "Too late.", 409)
    assert adventure.play()["status"] == "completed"


@pytest.mark.parametrize(
    ("engine", "script"),
    [
        ("js2py", "const modifier = text => ({text: `${text}!`}); modifier(text)"),
        ("python", "def modifier(text):\n    return f'{text}!'"),
    ],
)
def test_the_other_engines_play_too(editor, engine, script):
    adventure = editor.started({"output": script}, engine=engine)
    assert adventure.narrate("continue", "", "Hi")["output"] == "Hi!"
