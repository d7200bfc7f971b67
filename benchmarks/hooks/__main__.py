import argparse
from pathlib import Path

from benchmarks.hooks import reports, workloads
from benchmarks.hooks.timing import WARM_UP_TURNS


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.hooks",
        description="Times hooks as a worker sees them, with encoding, pipe and jail included. "
        "With no report named, it prints --speed, --scaling and --memory.",
    )
    add = parser.add_argument
    add("--speed", action="store_true", help="warm and first hooks of each script set")
    add("--scaling", action="store_true", help="a warm hook with 20, 200 and 2,000 entries")
    add("--memory", action="store_true", help="a worker's memory at 200 scenarios")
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
    by_default = not (options.speed or options.scaling or options.memory or options.engines)
    if options.speed or by_default:
        chosen = {name: sets[name] for name in options.only or sets}
        reports.speed(chosen, options.turns, options.peer)
    if options.scaling or by_default:
        reports.scaling(options.turns, options.peer)
    if options.memory or by_default:
        reports.memory()
    if options.engines:
        reports.engines(options.turns)


main()
