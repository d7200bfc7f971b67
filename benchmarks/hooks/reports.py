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
from sandbox.calls import SCRIPTS, Completed, EngineName, Failed, Program
from sandbox.limits import MB
from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox


def speed(sets: Mapping[str, Program], turns: int, peer_folder: Path | None) -> None:
    columns = ["Script set", "KB", "Warm hook", "Adventure's first", "Scenario's first"]
    if peer_folder:
        columns += ["isolated-vm", "isolated-vm at its best", "Warm speed-up", "First / peer"]
    _heading("Milliseconds per hook", *columns)
    speed_ups, over_best = [], []
    for name, program in sets.items():
        with Sandbox(SandboxSettings()) as sandbox:
            calls = workloads.play(sandbox, program, turns)
            warm = timing.warm_hook(sandbox, calls)
            first = timing.first_of_adventure(sandbox, calls)
            cells = [warm, first, timing.first_of_scenario(sandbox, calls)]
        if peer_folder:
            peer = timing.on_peer(peer_folder, calls)
            speed_ups.append(peer.fresh / warm)
            over_best.append(peer.best / warm)
            cells += [*peer, peer.fresh / warm, first / peer.fresh]
        _row(name, sum(len(program.source(script)) for script in SCRIPTS) // 1000, *cells)
    if speed_ups:
        print(
            f"\nWarm speed-up: {geometric_mean(speed_ups):.1f}x in geometric mean, "
            f"{min(speed_ups):.1f}x at least; {geometric_mean(over_best):.1f}x over the peer's best."
        )


def scaling(turns: int, peer_folder: Path | None) -> None:
    peer_columns = ["isolated-vm"] if peer_folder else []
    _heading("Milliseconds per hook that scans every entry", "Entries", "Warm hook", *peer_columns)
    with Sandbox(SandboxSettings()) as sandbox:
        for entries in (20, 200, 2000):
            calls = workloads.play(sandbox, workloads.guilds(35), turns, entries)
            warm = timing.warm_hook(sandbox, calls)
            _row(
                entries, warm, *([timing.on_peer(peer_folder, calls).fresh] if peer_folder else [])
            )


def memory(scenarios: int = 200, rounds: int = 3) -> None:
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
    bare = median(_start_python() for _ in range(21))
    title = f"Milliseconds per small hook. A bare Python starts in {bare:.1f}"
    _heading(title, "Engine", "Back to back", "After a pause", "Back to back / bare Python")
    names: tuple[EngineName, ...] = ("v8", "python", "js2py")
    for name in names:
        with Sandbox(SandboxSettings()) as sandbox:
            verdict = sandbox.check(workloads.dice(name))
            if isinstance(verdict, Failed):
                _row(name, verdict.message, "", "")
                continue
            program = replace(workloads.dice(name), compiled=verdict.compiled)
            calls = workloads.play(sandbox, program, turns)
            busy = timing.warm_hook(sandbox, calls)
            rested = median(timing.timed(sandbox, call, timing.PAUSE_SECONDS) for call in calls)
        _row(name, busy, rested, busy / bare)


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
