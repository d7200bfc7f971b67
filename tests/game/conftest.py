import pytest

from game.revision import Build, Revision
from game.scenario import Scenario
from game.settings import GameSettings
from sandbox.calls import SCRIPTS
from sandbox.supervisor import Sandbox
from tests.game.table import MEMORY, OPENING, Table


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox(GameSettings(hook_cpu_seconds=0.5)) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def new(sandbox):
    """Makes an adventure of a scenario's fields, with the scripts among them."""

    def new(*, placeholders=None, limits=None, seed=0, **fields):
        scripts = {name: fields.pop(name) for name in SCRIPTS if name in fields}
        defaults = {"name": "Test", "prompt": OPENING, "memory": MEMORY, "scripts": scripts}
        scenario = Scenario(**defaults | fields)
        # The check at upload costs a jail of its own, and has tests of its own.
        builds = {it.name: Build(engine=it.engine or "v8") for it in scenario.script_sets}
        revision = Revision(scenario=scenario, builds=builds)
        settings = GameSettings(**limits or {})
        return Table(revision, sandbox, settings, seed=seed, placeholders=placeholders)

    return new


@pytest.fixture(scope="session")
def started(new):
    def started(**fields):
        table = new(**fields)
        assert table.turn("start").error is None
        return table

    return started
