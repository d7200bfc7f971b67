"""What each stage of a turn does. `game/turn.py` puts them in order."""

from typing import NoReturn

from game.adventure import Action, Adventure
from game.catching_up import catch_up
from game.context.building import build_context
from game.context.echoes import echo_of
from game.hooks import edit_context, run_hook
from game.mods.actions import Taken, on_offer
from game.mods.requests import speaker_cue
from game.moves import input_text
from game.narrators.interface import Prompt
from game.outcomes import NARRATION, ModelCall, TurnInputs
from game.preview import allowed_preview
from game.refusals import Refusal
from game.reports import CallReport, Report
from game.steps import Step, follow
from game.summarising import carry_forward
from game.text import touching
from game.working_turn import Waiting, WorkingTurn

LATEST_LINE_CHARS = 1000


def begin(turn: WorkingTurn) -> None:
    if not turn.bookmark:  # Else a migration has paused, and this much is done.
        if retried := turn.inputs.retried:
            turn.adventure = _without_output(turn, retried)
        else:
            carry_forward(turn)
    catch_up(turn)


def open_with_input(turn: WorkingTurn) -> bool:
    """Returns whether a script stopped the turn. A retry runs no input hook."""
    stopped = not turn.inputs.retried and _take_input(turn)
    turn.opened, turn.count_seen = turn.adventure, _count_seen(turn, turn.before)
    return stopped or turn.inputs.move.unnarrated


def make_context(turn: WorkingTurn) -> bool:
    """Returns whether a script stopped the turn."""
    if paused := turn.bookmark:
        return edit_context(turn, paused.began_with, turn.count_seen, paused.memory_block).stop
    scenario, move = turn.runtime.revision.scenario, turn.inputs.move
    situation = turn.mods.situation(move.speaker)
    built = build_context(
        scenario,
        turn.adventure,
        situation,
        speaker_cue(move),
        turn.runtime.recall,
        turn.inputs.seed,
    )
    turn.report = turn.report.but(parts=built.parts, lore=built.lore).warning(*built.warnings)
    return edit_context(turn, built.text, turn.count_seen, built.memory).stop


def ask_narrator(turn: WorkingTurn) -> NoReturn:
    inputs, scenario = turn.inputs, turn.runtime.revision.scenario
    turn.offered = on_offer(scenario.actions, turn.mods, inputs.move.speaker, inputs.time)
    if first := inputs.retried:
        latest_line = _latest_line(first.as_told(turn.before.story).opening.added, first.lines)
    else:
        added = (turn.opened or turn.adventure).story[len(turn.before.story) :]
        latest_line = _latest_line(added, inputs.mods.lines)
    placeholders = turn.adventure.variables.placeholders_in(scenario)
    turn.report = turn.report.but(
        actions=tuple(it.offer for it in turn.offered),
        latest_line=latest_line,
        instructions=placeholders.fill_instructions(scenario.instructions),
    )
    call = narration_call(inputs, turn.report)
    chosen = {name: getattr(scenario, name) for name in ("model", "temperature", "max_tokens")}
    preview = allowed_preview(turn.runtime.revision, turn.report)
    raise Waiting((call.but(prompt=call.prompt.but(**chosen, preview=preview)),))


def narration_call(inputs: TurnInputs, report: Report) -> ModelCall:
    prompt = Prompt(
        context=report.context or "",
        speaker=inputs.move.speaker,
        actions=report.actions,
        seed=inputs.seed,
        latest_line=report.latest_line,
        instructions=report.instructions,
    )
    return ModelCall(key=NARRATION, purpose="narration", prompt=prompt)


def hear_narrator(turn: WorkingTurn, taken: Taken) -> None:
    reply = turn.answers[NARRATION]
    call = turn.answered(CallReport(key=NARRATION, purpose="narration"))
    turn.report = turn.report.but(model_calls=(*turn.report.model_calls, call))
    if reply.error:
        raise Refusal("model_error", reply.error)
    turn.report = turn.report.warning(*reply.warnings, *taken.warnings)


def take_output(turn: WorkingTurn, taken: Taken) -> None:
    reply, turn.report = turn.answers[NARRATION], turn.report.but(commands=taken.commands)
    text = run_hook(turn, "output", reply.text, turn.count_seen).text
    if not (reply.text + text).strip() and _replaces_an_output(turn.inputs):
        raise Refusal("model_error", "The model's answer was empty, so the last output stays.")
    if not text:
        return
    story, variables = turn.adventure.story, turn.adventure.variables
    gap = " " if reply.trimmed and story and touching(story[-1].text, text) else ""
    action = Action(type="continue", text=text, gap=gap)
    turn.tell(action)
    turn.adventure = turn.adventure.but(action_count=variables.action_count + 1)
    echo = echo_of(turn.report.context or "", reply.text, text)
    turn.report = turn.report.but(output=text).warning(*echo)


def _without_output(turn: WorkingTurn, retried: Step) -> Adventure:
    """A retry begins by removing the last output."""
    rewind = turn.rewinds and retried.fits(turn.before)
    return follow(retried.outcome.backwards(), turn.before, rewind=rewind)


def _take_input(turn: WorkingTurn) -> bool:
    """Returns whether a script stopped the turn."""
    move, count = turn.inputs.move, turn.adventure.variables.action_count
    is_start = move.type == "start"
    lines = [Action(type="event", text=line) for line in turn.mods.lines]
    if not (is_start or turn.bookmark):
        turn.tell(*lines)
    text = input_text(move, turn.runtime.revision.scenario, turn.adventure.variables)
    if text is None:
        return False

    count += 0 if is_start else 1
    result = run_hook(turn, "input", text, count)
    if result.text:
        action = Action.model_validate({"type": move.type, "text": result.text})
        turn.tell(action)
        turn.adventure = turn.adventure.but(action_count=count)
        turn.report = turn.report.but(input=result.text)
    if is_start:  # The opening comes first, whatever mods said before it.
        turn.tell(*lines)
        turn.adventure = turn.adventure.but(started=True)
    turn.tell_script_lines()
    return result.stop


def _count_seen(turn: WorkingTurn, before: Adventure) -> int:
    """AI Dungeon counts the output before it exists, and scripts detect retries by that."""
    if retried := turn.inputs.retried:
        return retried.count_seen if turn.rewinds else before.variables.action_count + 1
    return turn.adventure.variables.action_count + 1 if before.variables.started else 0


def _latest_line(added: tuple[Action, ...], mod_lines: tuple[str, ...]) -> str:
    """The player's action, else the last line from a mod. What scripts add is neither."""
    for action in added:
        if action.type != "event":
            return "" if action.type == "start" else action.text[-LATEST_LINE_CHARS:]
    return mod_lines[-1][-LATEST_LINE_CHARS:] if mod_lines else ""


def _replaces_an_output(inputs: TurnInputs) -> bool:
    taken_back = inputs.retried.outcome.added if inputs.retried else ()
    return any(action.type == "continue" and action.text.strip() for action in taken_back)
