"""Whatever a jail does, the supervisor answers with one failure and ends that jail."""

import pytest

from sandbox.calls import Checked, Program
from sandbox.errors import SandboxError
from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox
from tests.harness.client import eventually
from tests.sandbox.hooks import Hooks
from tests.sandbox.processes import descendants

CRASHES = [
    *("exit", "segfault", "raise", "die mid-header", "die mid-reply", "close its pipe"),
    *("garbage", "framed garbage", "empty frame", "oversized frame", "two replies"),
    "state that is not JSON",
]


def sandbox_of(engine):
    settings = SandboxSettings(hook_cpu_seconds=0.1)
    return Sandbox(settings, engines={"v8": f"tests.sandbox.rogue:{engine}"})


@pytest.fixture(scope="module")
def rogue():
    with sandbox_of("Rogue") as sandbox:
        yield Hooks(sandbox)


def jail_of(rogue, **fields):
    return int(rogue.run("obey", **fields).text)


@pytest.mark.parametrize(
    ("deed", "code"),
    [*((deed, "jail_crashed") for deed in CRASHES), ("sleep", "timeout"), ("trickle", "timeout")],
)
def test_a_misbehaving_jail_fails_one_hook(rogue, deed, code):
    jail = jail_of(rogue)
    assert jail in descendants()
    assert rogue.fail("obey", text=deed).code == code
    assert jail_of(rogue) != jail
    eventually(lambda: jail not in descendants())


@pytest.mark.parametrize("deed", CRASHES)
def test_a_misbehaving_jail_fails_one_check(rogue, deed):
    assert rogue.sandbox.check(Program("v8", input=deed)).code == "jail_crashed"
    assert rogue.sandbox.check(Program("v8")) == Checked()


def test_a_jail_that_stops_reading_cannot_block_a_large_request(rogue):
    assert rogue.run("obey", text="stop reading").text == "forged"
    assert rogue.fail("obey", text="x" * 1_000_000).code == "jail_crashed"
    assert jail_of(rogue) in descendants()


def test_a_crash_leaves_other_scenarios_in_their_jails(rogue):
    other = jail_of(rogue, scenario_id="other")
    rogue.fail("obey", text="segfault")
    assert jail_of(rogue, scenario_id="other") == other


def test_an_engine_that_is_unavailable_says_why():
    with sandbox_of("Unavailable") as sandbox:
        for failure in Hooks(sandbox).fail("text"), sandbox.check(Program("v8")):
            assert (failure.code, failure.message) == (
                "engine_unavailable",
                "It needs a newer loom.",
            )


def test_an_engine_that_cannot_start_is_a_fault_of_the_host():
    with sandbox_of("Broken") as sandbox, pytest.raises(SandboxError, match="loom is jammed"):
        Hooks(sandbox).run("text")
