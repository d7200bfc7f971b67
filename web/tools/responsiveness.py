"""Times the studio on a large scenario. Run `python -m web.tools.responsiveness` at the root."""

import os
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect

from tests.harness.processes import Server
from tests.web.browsing import LAPTOP, Visitor, chromium

LIBRARY = "".join(
    f"function rule{n}(text) {{\n  return text.replace(/wolf{n}/g, `cub ${{state.n}}`);\n}}\n"
    for n in range(6600)
)
ENTRIES = [{"keys": f"place{n}", "entry": f"Place {n} is far away. " * 20} for n in range(2000)]
TYPED = "the quick brown fox jumps over the lazy dog " * 2

# A timer set in an animation frame fires once that frame has been drawn.
STOPWATCH = """
window.delays = [];
for (const kind of ["keydown", "click"]) {
  addEventListener(kind, ({ timeStamp }) => requestAnimationFrame(() =>
    setTimeout(() => delays.push(performance.now() - timeStamp))), true);
}"""


def report(what: str, times: list[float]) -> None:
    print(f"{what:32} median {statistics.median(times):5.0f} ms, worst {max(times):5.0f} ms")


def measure(user: Visitor) -> None:
    page = user.page

    def delays() -> list[float]:
        page.wait_for_timeout(500)
        return page.evaluate("delays.splice(0)")

    def type_on(what: str, text: str) -> None:
        delays()
        page.keyboard.type(text, delay=80)
        report(what, delays())

    loads = []
    for _ in range(5):
        began = time.perf_counter()
        page.reload()
        expect(user.code).to_contain_text("rule0")
        loads.append((time.perf_counter() - began) * 1000)
    report("Loading the page", loads)

    user.begin()
    user.code.press("Control+End")
    type_on("A key in the library", TYPED)
    for tab in ["World", "Library"] * 5 + ["World"]:
        user.tab(user.editor, tab)
    report("Switching tabs", delays())
    user.editor.get_by_label("Search entries").focus()
    type_on("A key in the search", "far away place1999")
    user.editor.get_by_role("listitem").get_by_role("button").click()
    user.editor.get_by_label("Entry", exact=True).focus()
    type_on("A key in an entry", TYPED)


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
