"""Habits of published scripts that span several hooks or turns, each in a script of our own."""

import pytest

from game import edits
from tests.game.table import MEMORY, OPENING, REPLY, logged


def test_a_command_is_answered_in_a_message_and_leaves_no_trace(started):
    source = r"""
        const modifier = (text) => {
          delete state.message;
          const command = text.match(/^\n(?:> You (?:say ")?)?\/(\w+)/);
          if (!command) return {text};
          state.message = `Ran ${command[1]}`;
          return {text: null, stop: true};
        };
        modifier(text)"""
    table = started(input=source)
    assert [table.turn(kind, "/map").message for kind in ("do", "say", "story")] == ["Ran map"] * 3
    assert table.story == [OPENING, REPLY]
    assert table.turn("do", "walk").message is None


@pytest.mark.parametrize("dialect", ["classic", "phoenix"])
def test_a_context_is_split_at_memory_length_and_fitted_to_max_chars(new, dialect):
    source = r"""
        const lines = text.slice(info.memoryLength).split('\n');
        lines.splice(-1, 0, '[Dusk]');
        const room = info.maxChars - info.memoryLength;
        ({text: text.slice(0, info.memoryLength) + lines.join('\n').slice(-room)})"""
    table = new(prompt="word " * 99 + "\nEnd.", max_chars=120, dialect=dialect, context=source)
    report = table.turn("start")
    assert report.context.startswith(MEMORY) and report.context.endswith("\n[Dusk]\nEnd.")
    assert (len(report.context), report.warnings) == (120, ())


def test_one_library_function_tells_the_hooks_apart_without_declaring_anything(new):
    library = """
        function run() {
          hook = info.maxChars ? 'context' : state.last === 'context' ? 'output' : 'input';
          log(JSON.stringify(state.last = hook));
          return {text};
        }"""
    hooks = ("input", "context", "output")
    report = new(library=library, **dict.fromkeys(hooks, "run()")).turn("start")
    assert logged(report) == {hook: hook for hook in hooks}


def test_a_card_is_a_settings_screen(started):
    library = """
        const card = storyCards.find((it) => it.title === 'Settings')
          ?? addStoryCard('%@%', 'Shout: no', 'class', 'Settings', '', {returnCard: true});"""
    table = started(library=library, output="/yes/.test(card.entry) ? text.toUpperCase() : text")
    table.edit(edits.update_entry, table.cards[0]["id"], {"entry": "Shout: yes"})
    assert (table.turn("retry").output, len(table.cards)) == (REPLY.upper(), 1)


def test_a_turn_is_borrowed_to_have_the_model_write_a_card(started):
    table = started(
        input="state.writing = text.includes('/card'); ({text: state.writing ? '\\u200b' : text})",
        context="state.writing ? text + '\\nDescribe Bo:' : text",
        output="state.writing ? (addStoryCard('Bo', text), 'Done.') : text",
    )
    assert table.turn("story", "/card", reply="Tall.").context.endswith("\u200b\nDescribe Bo:")
    assert table.turn("retry", reply="Short.").output == "Done."
    assert [card["entry"] for card in table.cards] == ["Short."]


@pytest.mark.parametrize("rewind", [True, False])
def test_a_clock_that_watches_for_retries_itself_ticks_once_a_turn(started, rewind):
    source = """
        if (history.length !== state.length) state.hour = (state.hour ?? 0) + 1;
        state.length = history.length;
        text"""
    table = started(context=source, rewind=rewind)
    for kind in ("do", "retry", "retry", "continue", "retry"):
        table.turn(kind, "wait")
    assert table.state["hour"] == 3


def test_functions_in_state_and_patched_built_ins_are_set_up_anew_for_each_hook(started):
    library = """
        log(JSON.stringify([typeof state.commands?.look, typeof ''.loud]));
        state.commands = {look() {}};
        String.prototype.loud = function () { return this.toUpperCase() };"""
    report = started(library=library, input="text.loud()", output="text").turn("story", "on")
    assert report.input == "\nON"
    assert logged(report) == {"input": ["undefined"] * 2, "output": ["undefined"] * 2}
