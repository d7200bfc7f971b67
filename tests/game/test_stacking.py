import pytest
from pydantic import ValidationError

from tests.game.table import MEMORY, OPENING, REPLY, addon, everywhere


def test_sets_pass_the_text_on_in_order(new):
    addons = [addon(name, **everywhere(f"text + '{name}'")) for name in "bc"]
    report = new(**everywhere("text + 'a'"), addons=addons).turn("start")
    assert (report.input, report.output) == (f"{OPENING}abc", f"{REPLY}abc")
    assert [run.set for run in report.hooks] == ["main", "b", "c"] * 3


def test_sets_share_entries_and_nothing_else(started):
    scripts = {
        "library": "const mine = 1; globalThis.leaks = (globalThis.leaks || 0) + 1",
        "input": "state.seen = [leaks, 'seen' in state, addStoryCard('k', 'e')]; text",
    }
    table = started(**scripts, addons=[addon("twin", **scripts)])
    assert (table.state["seen"], table.state_of("twin")["seen"]) == ([1, False, 1], [1, False, 2])
    assert [card["id"] for card in table.cards] == ["1", "2"]


def test_javascript_and_python_stack(new):
    python = """
def modifier(text):
    state["message"] = storyCards[0]["entry"]
    addStoryCard("snake", "From Python")
    return text + " py"
"""
    table = new(
        input="addStoryCard('k', 'From JavaScript'); text + ' js'",
        output="storyCards[1].entry",
        addons=[addon("snake", "python", input=python)],
    )
    report = table.turn("start")
    assert report.input == f"{OPENING} js py"
    assert (report.message, report.output) == ("From JavaScript", "From Python")


def test_messages_are_joined_and_memories_merged_without_repeats(new):
    def says(word):
        return f"""
            state.message = '{word}';
            state.memory.context = memory + '\\n{word}';
            state.memory.authorsNote = state.memory.frontMemory = '{word}';
            text"""

    report = new(input=says("A"), addons=[addon("b", input=says("B"))]).turn("start")
    assert report.message == "A\nB"
    assert report.context == f"{MEMORY}\nA\nB\n[Author's note: A\nB]\n{OPENING}AB"


@pytest.mark.parametrize("hook", ["input", "context"])
def test_the_first_stop_ends_the_hook(new, hook):
    table = new(**{hook: "({text, stop: true})"}, addons=[addon("late", **{hook: "throw 1"})])
    report = table.turn("start")
    assert (report.status, len(report.hooks)) == ("stopped", 1)


def test_a_context_that_one_set_empties_reaches_the_next_as_it_was(new):
    table = new(context="({text: ''})", addons=[addon("b", context="text + '!'")])
    assert table.turn("start").context == f"{MEMORY}\n{OPENING}!"


@pytest.mark.parametrize("names", [["main"], ["b", "b"]])
def test_sets_need_names_of_their_own(new, names):
    with pytest.raises(ValidationError, match="two script sets"):
        new(addons=[addon(name) for name in names])
