"""Running one hook on made-up text and state."""

from game.adventure import Adventure
from game.context.edit_rule import judge_edit
from game.hooks import Game, Play, ScriptFault
from game.mods.registry import Mods
from game.moves import Move, Order
from game.reports import Report
from game.signals import combined_signals
from sandbox.calls import Hook


def try_hook(
    game: Game, adventure: Adventure, hook: Hook, text: str, time: float
) -> tuple[Report, Adventure]:
    """The report has the resulting text in the field named after the hook."""
    scenario, standing = game.revision.scenario, adventure.standing
    order = Order(move=Move(type="continue"), seed=standing.seed, time=time)
    play = Play(game, order, adventure, Mods(), Report())
    memory = standing.memory if text.startswith(standing.memory) else ""
    try:
        result = play.run_hook(hook, text, standing.action_count, memory)
    except ScriptFault as fault:
        return play.report.failing(fault.error), adventure
    report = play.report.but(
        status="stopped" if result.stop else "completed",
        message=combined_signals(scenario, play.adventure.standing).message or None,
        **{hook: result.text},
    )
    if hook == "context" and not result.stop:
        ruling = judge_edit(text, result.text, scenario.max_chars, scenario.max_context_change)
        report = report.but(context=ruling.text, context_change=ruling.change)
        report = report.warning(*ruling.warnings)
    return report, play.adventure
