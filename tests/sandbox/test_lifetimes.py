"""When the sandbox's processes start, and what ends them."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import get_native_id

import pytest

from benchmarks.rig.processes import is_running
from sandbox import usage
from sandbox.calls import Checked, Program
from sandbox.errors import SandboxError
from sandbox.limits import MB
from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox
from tests.harness.client import eventually
from tests.sandbox.hooks import Hooks
from tests.sandbox.processes import descendants

PARENT = """
from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox
from tests.sandbox.hooks import Hooks

js = Hooks(Sandbox(SandboxSettings(hook_cpu_seconds=30)))
js.run("text", scenario_id="idle")
js.run("text")
print(flush=True)
js.run("for (;;);")
"""


@pytest.fixture
def new_processes():
    before = descendants()
    return lambda: descendants() - before


@pytest.fixture
def own(new_processes):
    with Sandbox(SandboxSettings()) as sandbox:
        yield Hooks(sandbox)


def is_warm(js, **fields):
    return js.run("text", **{"adventure_id": "adventure"} | fields).warm


def test_processes_start_when_needed_and_end_on_close(own, new_processes):
    descriptors = set(Path("/proc/self/fd").iterdir())
    own.run("")
    assert not new_processes()
    own.run("text")
    own.fail("missing", scenario_id="other")
    started = new_processes()
    own.sandbox.close()
    assert len(started) >= 3
    assert not any(map(is_running, started))
    assert set(Path("/proc/self/fd").iterdir()) <= descriptors


@pytest.mark.parametrize("with_fork_server", [False, True])
def test_no_jail_outlives_a_killed_parent(with_fork_server):
    command = [sys.executable, "-c", PARENT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as parent:
        try:
            parent.stdout.readline()
            eventually(lambda: len(descendants(parent.pid)) == 4)  # The fourth is a spare.
            family = descendants(parent.pid)
            (server,) = (pid for pid in family if descendants(pid))
            eventually(lambda: max(map(usage.cpu_seconds, family - {server})) > 0.15)
            if with_fork_server:
                parent.send_signal(signal.SIGSTOP)
                os.kill(server, signal.SIGKILL)
        finally:
            parent.kill()
    eventually(lambda: not any(map(is_running, family)))


def test_jails_outlive_the_thread_that_started_them(own):
    warm = []
    for _ in range(3):
        with ThreadPoolExecutor(1) as thread:
            task = Path(f"/proc/self/task/{thread.submit(get_native_id).result()}")
            warm.append(thread.submit(is_warm, own).result())
        eventually(lambda task=task: not task.exists())
    assert warm == [False, True, True]


@pytest.mark.parametrize("victims", ["jails", "fork server"])
def test_a_process_killed_while_idle_costs_no_hook(own, new_processes, victims):
    own.run("text")
    eventually(lambda: len(new_processes()) == 3)
    family = new_processes()
    jails = {pid for pid in family if not descendants(pid)}
    eventually(lambda: all("Seccomp:\t2" in Path(f"/proc/{it}/status").read_text() for it in jails))
    for pid in jails if victims == "jails" else family - jails:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: not any(map(is_running, jails)))
    assert own.run("'alive'").text == "alive"


def test_the_self_test_passes_only_under_the_seal(sandbox):
    sandbox.self_test()
    with Sandbox(SandboxSettings(), seal=False) as bare, pytest.raises(SandboxError, match="open"):
        bare.self_test()


@pytest.mark.parametrize(("jail_per_adventure", "jails"), [(False, 2), (True, 4)])
def test_a_jail_serves_one_scenario_or_one_adventure(jail_per_adventure, jails):
    settings = SandboxSettings(jail_per_adventure=jail_per_adventure)
    with Sandbox(settings, engines={"v8": "tests.sandbox.rogue:Rogue"}) as sandbox:
        pids = [
            Hooks(sandbox).run("obey", scenario_id=scenario, adventure_id=adventure).text
            for scenario, adventure in ("a1", "a2", "b3", "b4") * 2
        ]
    assert pids[:4] == pids[4:]
    assert len(set(pids)) == jails
    assert not set(pids[:2]) & set(pids[2:4])


def test_a_jail_keeps_only_its_latest_adventures_warm():
    with Sandbox(SandboxSettings(max_warm_realms=2)) as sandbox:
        warm = [is_warm(Hooks(sandbox), adventure_id=name) for name in "abacab"]
    assert warm == [False, False, True, False, True, False]


def test_the_smallest_budgets_leave_room_for_v8_itself():
    small = {"hook_heap_bytes": 16 * MB, "check_heap_bytes": 16 * MB, "max_warm_bytes": 1}
    settings = SandboxSettings(max_warm_realms=1, max_entries_bytes=MB, max_state_bytes=MB, **small)
    with Sandbox(settings) as sandbox:
        assert isinstance(sandbox.check(Program("v8", input="text")), Checked)
        assert Hooks(sandbox).run("'Ran.'").text == "Ran."


def test_idle_jails_stay_within_their_memory(new_processes):
    with Sandbox(SandboxSettings(max_warm_bytes=60 * MB)) as sandbox:
        js = Hooks(sandbox)
        for scenario in range(12):
            js.run("text", scenario_id=str(scenario), adventure_id="adventure")
        assert is_warm(js, scenario_id="11")
        assert not is_warm(js, scenario_id="0")
        eventually(lambda: len(new_processes()) < 12)


def test_a_crowded_jail_drops_realms_and_lives_on(new_processes):
    source = "String(Array.from({length: 200}, () => new Array(1e4).fill(0.5)).length)"
    with Sandbox(SandboxSettings(max_warm_bytes=250 * MB)) as sandbox:
        js = Hooks(sandbox)
        js.run(source, adventure_id="first")
        started = new_processes()
        for _ in range(20):
            js.run(source)
        assert not js.run(source, adventure_id="first").warm
        assert started <= new_processes()


def test_idle_realms_do_not_take_a_running_hook_s_memory():
    settings = SandboxSettings(hook_heap_bytes=16 * MB, max_entries_bytes=MB, max_state_bytes=MB)
    source = "String(Array.from({length: 100}, () => new Array(1e4).fill(0.5)).length)"
    with Sandbox(settings) as sandbox:
        assert {Hooks(sandbox).run(source).text for _ in range(12)} == {"100"}
