"""Each report measures one thing, and prints it as a Markdown table."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.hooks import timing, workloads
from benchmarks.hooks.peer import isolated_vm
from sandbox.calls import SCRIPTS, Completed, EngineName, Failed, Program
from sandbox.limits import MB
from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox

FIRST_HOOK_TURNS = 12


def speed(sets: Mapping[str, Program], turns: int, peer_folder: Path | None) -> None:
    peer_columns = ["isolated-vm", "isolated-vm at its best", "Speed-up"] if peer_folder else []
    _heading("Milliseconds per warm hook", "Script set", "KB", "Talehost", *peer_columns)
    speed_ups, over_best = [], []
    for name, program in sets.items():
        with Sandbox(SandboxSettings()) as sandbox, isolated_vm(peer_folder, program) as peer:
            calls = workloads.play(sandbox, program, turns)
            ms = timing.compare({"warm": timing.same_adventure(sandbox), **peer}, calls)
        if peer:
            speed_ups.append(ms["fresh"] / ms["warm"])
            over_best.append(ms["best"] / ms["warm"])
        kilobytes = sum(len(program.source(script)) for script in SCRIPTS) // 1000
        _row(name, kilobytes, *ms.values(), *speed_ups[-1:])
    if speed_ups:
        print(
            f"\nSpeed-up: {geometric_mean(speed_ups):.1f}x in geometric mean and "
            f"{min(speed_ups):.1f}x at least; {geometric_mean(over_best):.1f}x the peer's best."
        )


def first(sets: Mapping[str, Program], turns: int, peer_folder: Path | None) -> None:
    columns = ["Of a scenario", "Of an adventure", "Of adventures back to back"]
    columns += ["isolated-vm", "Adventure / isolated-vm"] if peer_folder else []
    _heading("Milliseconds per first hook", "Script set", *columns)
    for name, program in sets.items():
        with Sandbox(SandboxSettings()) as sandbox, isolated_vm(peer_folder, program) as peer:
            calls = workloads.play(sandbox, program, min(turns, FIRST_HOOK_TURNS))
            scenario = median(timing.new_scenarios(sandbox, timing.PAUSE_SECONDS)(calls[:9]))
            timers = {
                "paused": timing.new_adventures(sandbox, timing.PAUSE_SECONDS),
                "burst": timing.new_adventures(sandbox),
            }
            ms = timing.compare(timers | ({"fresh": peer["fresh"]} if peer else {}), calls)
        _row(name, scenario, *ms.values(), *([ms["paused"] / ms["fresh"]] if peer else []))


def scaling(turns: int, peer_folder: Path | None) -> None:
    peer_columns = ["isolated-vm", "isolated-vm at its best"] if peer_folder else []
    _heading("Milliseconds per hook that scans every entry", "Entries", "Talehost", *peer_columns)
    program = workloads.guilds(35)
    with Sandbox(SandboxSettings()) as sandbox, isolated_vm(peer_folder, program) as peer:
        for entries in (90, 900, 9000):
            calls = workloads.play(sandbox, program, turns, entries)
            ms = timing.compare({"warm": timing.same_adventure(sandbox), **peer}, calls)
            _row(entries, *ms.values())


def memory(scenarios: int = 200, rounds: int = 2) -> None:
    _heading("One worker, with scenarios taking turns", "Scenarios", "Peak MB (PSS)", "Warm hooks")
    with Sandbox(SandboxSettings()) as sandbox:
        plays = [workloads.play(sandbox, each, rounds) for each in workloads.own_sets().values()]
        peak, warm = 0, []
        for turn in range(rounds):
            for scenario in range(scenarios):
                for call in plays[scenario % len(plays)][3 * turn : 3 * turn + 3]:
                    outcome = sandbox.run(timing.as_if_loaded(call, str(scenario), "adventure"))
                    warm.append(isinstance(outcome, Completed) and outcome.warm)
                if scenario % 20 == 19:
                    peak = max(peak, _tree_bytes(os.getpid()))
    _row(scenarios, peak // MB, f"{sum(warm) / len(warm):.0%}")


def engines(turns: int) -> None:
    columns = ["Back to back", "After a pause", "Starting Python", "Back to back / starting Python"]
    _heading("Milliseconds per small hook", "Engine", *columns)
    names: tuple[EngineName, ...] = ("v8", "python", "js2py")
    for name in names:
        with Sandbox(SandboxSettings()) as sandbox:
            verdict = sandbox.check(workloads.dice(name))
            if isinstance(verdict, Failed):
                _row(name, verdict.message, "", "", "")
                continue
            program = replace(workloads.dice(name), compiled=verdict.compiled)
            calls = workloads.play(sandbox, program, turns)
            timers = {
                "busy": timing.same_adventure(sandbox),
                "rested": timing.same_adventure(sandbox, timing.PAUSE_SECONDS),
                "bare": lambda calls: [_start_python() for _ in calls],
            }
            ms = timing.compare(timers, calls)
        _row(name, *ms.values(), ms["busy"] / ms["bare"])


def _start_python() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-I", "-c", ""], check=True)
    return (time.perf_counter() - start) * 1000


def _tree_bytes(pid: int) -> int:
    """Shared pages count once, split among the processes that map them."""
    try:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:  # A jail that was just evicted.
        return 0
    own = int(rollup.partition("Pss:")[2].split()[0]) * 1024
    return own + sum(_tree_bytes(int(child)) for child in children)


def _heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    _row(*columns)
    _row("---", *["---:"] * (len(columns) - 1))


def _row(*cells: object) -> None:
    texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
