"""`talehost status`."""

import json
from collections.abc import Mapping
from typing import Any

from rich.table import Table

from cli.client import Client
from cli.terminal import draw, show, styled


def show_status(client: Client, *, as_json: bool) -> None:
    status = client.request("GET", "/v1/admin/status")
    if as_json:
        print(json.dumps(status, indent=2))
        return
    queue, minute = status["queue"], status["last_minute"]
    waiting = f"{queue['depth']:,} waiting, the oldest for {queue['oldest_wait_seconds']:.1f} s"
    facts = {
        "Narrator": status["narrator"],
        "Queue": f"{'PAUSED. ' if queue['paused'] else ''}{waiting}",
        "In flight": f"{queue['in_flight']:,}",
        "Last minute": f"{minute['turns_per_second']:.2f} turns a second{_latencies(minute)}",
        "All turns": _counts(status["turns"]),
        "Failures": _counts(status["failures"]),
        "Workers": f"{len(status['workers'])}",
    }
    for name, fact in facts.items():
        show(styled(f"{name:<13}", "bold"), fact)
    if status["workers"]:
        draw(_workers(status["workers"], status["now"]))


def _latencies(period: Mapping[str, Any]) -> str:
    found = {name: period[f"{name}_seconds"] for name in ("p50", "p95", "p99")}
    return "".join(f", {name} {it * 1000:,.0f} ms" for name, it in found.items() if it is not None)


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in sorted(counts.items())) or "none"


def _workers(workers: list[dict[str, Any]], now: float) -> Table:
    table = Table("Host", "Process", "Jobs done", "Doing", box=None)
    for worker in workers:
        doing = "idle"
        if worker["turn_id"]:
            seconds = now - worker["busy_since"]
            doing = f"turn {worker['turn_id']} of {worker['scenario_name']}, for {seconds:.1f} s"
        cells = (worker["host"], str(worker["pid"]), f"{worker['jobs_done']:,}", doing)
        table.add_row(*map(styled, cells))
    return table
