"""Times the studio on a large scenario. Run `python -m web.tools.responsiveness` at the root."""

import os
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.harness.processes import Server
from tests.web.browsing import LAPTOP, Visitor, chromium

LIBRARY = "".join(
    f"function rule{n}(text) {{\n  return text.replace(/wolf{n}/g, `cub ${{state.n}}`);\n}}\n"
    for n in range(6600)
)
ENTRIES = [{"keys": f"place{n}", "entry": f"Place {n} is far away. " * 20} for n in range(2000)]
TYPED = "the quick brown fox jumps over the lazy dog " * 2
KEY_MS = 100

# A timer set in an animation frame fires once that frame has been drawn.
STOPWATCH = """
window.delays = [];
for (const kind of ["keydown", "click"]) {
  addEventListener(kind, ({ timeStamp }) => requestAnimationFrame(() =>
    setTimeout(() => delays.push(performance.now() - timeStamp))), true);
}"""


def measure(user: Visitor) -> None:
    page, devtools = user.page, user.page.context.new_cdp_session(user.page)
    devtools.send("Performance.enable")

    def cpu_ms() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(it["value"] for it in metrics if it["name"] == "ThreadTime") * 1000

    @contextmanager
    def timing(what: str) -> Iterator[None]:
        page.wait_for_timeout(1500)
        page.evaluate("delays.length = 0")
        before = cpu_ms()
        yield
        page.wait_for_timeout(300)
        cpu, delays = cpu_ms() - before, page.evaluate("delays")
        print(
            f"{what:22} until drawn: median {statistics.median(delays):4.0f} ms, "
            f"worst {max(delays):4.0f} ms; the page's CPU: {cpu / len(delays):3.0f} ms each"
        )

    user.begin()
    user.code.press("Control+End")
    with timing("A key in the library"):
        page.keyboard.type(TYPED, delay=KEY_MS)
    with timing("Switching tabs"):
        for tab in ["World", "Library"] * 5 + ["World"]:
            user.tab(user.editor, tab)
    user.editor.get_by_label("Search entries").focus()
    with timing("A key in the search"):
        page.keyboard.type("far away place1999", delay=KEY_MS)
    user.editor.get_by_role("listitem").get_by_role("button").click()
    user.editor.get_by_label("Entry", exact=True).focus()
    with timing("A key in an entry"):
        page.keyboard.type(TYPED, delay=KEY_MS)


def main() -> None:
    print(f"{len(LIBRARY):,} characters, {len(ENTRIES):,} entries, load {os.getloadavg()[0]:.1f}")
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        chromium() as browser,
    ):
        user = Visitor(browser.new_page(viewport=LAPTOP))
        user.page.add_init_script(STOPWATCH)
        user.open(server.admin, {"library": LIBRARY}, world_entries=ENTRIES)
        measure(user)


if __name__ == "__main__":
    main()
