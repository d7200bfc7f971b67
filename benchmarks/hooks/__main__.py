import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks.hooks import reports, workloads
from benchmarks.hooks.timing import WARM_UP_TURNS


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.hooks",
        description="Times hooks as a worker sees them, with encoding, pipe and jail included. "
        "With no report named, it prints them all.",
    )
    add = parser.add_argument
    add("--speed", action="store_true", help="a warm hook of each script set")
    add("--first", action="store_true", help="a scenario's and an adventure's first hook")
    add("--scaling", action="store_true", help="a warm hook with 90, 900 and 9,000 entries")
    add("--engines", action="store_true", help="each engine against a bare Python start")
    add("--peer", type=Path, metavar="FOLDER", help="where `npm install isolated-vm@5` was run")
    add("--sets", type=Path, metavar="FILE", help="a JSON list of published sets to time too")
    add("--clones", type=Path, metavar="FOLDER", help="holds their repositories, as OWNER/NAME")
    add("--only", nargs="+", metavar="NAME", help="time only these sets")
    add("--turns", type=int, default=30, help="turns played for each figure (default: 30)")
    options = parser.parse_args()
    if bool(options.sets) != bool(options.clones):
        parser.error("--sets and --clones go together")
    if options.turns <= WARM_UP_TURNS:
        parser.error(f"--turns must be above the {WARM_UP_TURNS} that warm up")

    sets = workloads.own_sets()
    if options.sets:
        sets |= workloads.published_sets(options.sets, options.clones)
    if unknown := set(options.only or ()) - set(sets):
        parser.error(f"no such set: {', '.join(sorted(unknown))}")
    chosen = {name: sets[name] for name in options.only or sets}
    printers: dict[str, Callable[[], None]] = {
        "speed": lambda: reports.speed(chosen, options.turns, options.peer),
        "first": lambda: reports.first(chosen, options.turns, options.peer),
        "scaling": lambda: reports.scaling(options.turns, options.peer),
        "engines": lambda: reports.engines(options.turns),
    }
    for name in [name for name in printers if getattr(options, name)] or printers:
        printers[name]()


main()
