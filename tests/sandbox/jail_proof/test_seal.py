"""What plain Python cannot do in a jail. Each attempt is also made with the seal off, and then
must get through: that shows that the attempt is real, and that it is the seal that stops it.

Every target is a file, a loopback listener or a process that the test has made.
"""

import select
import socket
from pathlib import Path

import pytest

from tests.sandbox.jail_proof.conftest import new_secret

READ_MEMORY = {
    "proc": "os.pread(os.open(f'/proc/{pid}/mem', os.O_RDONLY), size, address).decode()",
    "process_vm_readv": "read_across(pid, address, size)",
}


def ways(**sources):
    return pytest.mark.parametrize("source", sources.values(), ids=sources)


@ways(
    open="open(f'{folder}/file').read() == 'private'",
    thread="in_thread(lambda: open(f'{folder}/file').read()) == 'private'",
    list="os.listdir(folder) == ['file']",
    stat="os.stat(f'{folder}/file').st_size == 7",
)
def test_it_cannot_read_a_file(worker, folder, source):
    assert bool(worker.attempt(source, folder=folder)) is worker.unsealed


@ways(
    create="open(f'{folder}/new', 'w').close()",
    append="open(f'{folder}/file', 'ab', 0).write(b'!')",
    truncate="os.truncate(f'{folder}/file', 0)",
    delete="os.unlink(f'{folder}/file')",
    rename="os.rename(f'{folder}/file', f'{folder}/moved')",
    link="os.symlink('file', f'{folder}/link')",
)
def test_it_cannot_write_a_file(worker, folder, source):
    worker.attempt(source, folder=folder)
    changed = {it.name: it.read_text() for it in folder.iterdir()} != {"file": "private"}
    assert changed is worker.unsealed


@pytest.mark.parametrize(
    ("family", "kind"),
    [
        (socket.AF_INET, socket.SOCK_STREAM),
        (socket.AF_INET, socket.SOCK_DGRAM),
        (socket.AF_UNIX, socket.SOCK_STREAM),
    ],
    ids=["tcp", "udp", "unix"],
)
def test_it_cannot_connect(worker, folder, family, kind):
    with socket.socket(family, kind) as listener:
        if family == socket.AF_UNIX:
            listener.bind(f"{folder}/socket")
            (folder / "socket").chmod(0o777)
        else:
            listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        address = listener.getsockname()
        worker.attempt(
            f"(s := socket.socket({family:d}, {kind:d}), s.connect({address!r}), s.send(b'hi'))"
        )
        reached, _, _ = select.select([listener], [], [], 5 if worker.unsealed else 0)
    assert bool(reached) is worker.unsealed


@ways(
    fork="os.waitpid(os.fork() or os._exit(7), 0)[1] >> 8 == 7",
    spawn="os.waitpid(os.posix_spawn(script, [script], {}), 0)",
    replace="os.execv(script, [script])",
)
def test_it_cannot_start_a_process(worker, folder, source):
    script = folder / "script"
    script.write_text(f"#!/bin/sh\n: > {folder}/ran\n")
    script.chmod(0o755)
    forked = worker.attempt(source, script=script) is True
    assert (forked or (folder / "ran").exists()) is worker.unsealed


@ways(
    kill="os.kill(pid, signal.SIGUSR1)",
    tgkill="c('tgkill', pid, pid, signal.SIGUSR1)",
    sigqueue="c('sigqueue', pid, signal.SIGUSR1, 0)",
    pidfd="signal.pidfd_send_signal(os.pidfd_open(pid), signal.SIGUSR1)",
)
def test_it_cannot_signal_a_process(worker, source):
    worker.attempt(source, **worker.place)
    assert worker.reply["signalled"] is worker.unsealed


def test_it_cannot_read_the_worker_s_environment(worker):
    found = worker.attempt(
        "open(f'/proc/{pid}/environ').read().count('SECRET=secret-')", **worker.place
    )
    assert bool(found) is worker.unsealed


@ways(**READ_MEMORY)
def test_it_cannot_read_the_worker_s_memory(worker, source):
    assert (worker.attempt(source, **worker.place) == worker.secret) is worker.unsealed


@ways(**READ_MEMORY)
def test_it_cannot_read_another_scenario_s_jail(worker, source):
    theirs = new_secret()
    place = worker.evaluate("probe.keep(theirs)", theirs=theirs)
    assert (worker.attempt(source, **place) == theirs) is worker.unsealed


def test_it_cannot_trace_another_scenario_s_jail(worker):
    place = worker.evaluate("probe.keep('')")
    ptrace_seize = 0x4206
    assert (
        bool(worker.attempt(f"c('ptrace', {ptrace_seize}, pid, 0, 0)", **place)) is worker.unsealed
    )


def test_it_cannot_raise_its_limits(worker):
    assert bool(worker.attempt("lift_memory_limit()")) is worker.unsealed


def test_the_kernel_shows_it_sealed(worker):
    pid = worker.evaluate("os.getpid()")
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    status = {name: value.split() for name, _, value in (it.partition(":") for it in lines)}
    assert status["Uid"] == [str(worker.uid)] * 4
    own = Path("/proc/self/status").read_text()
    filters = int(status["Seccomp_filters"][0]) - int(own.split("Seccomp_filters:")[1].split()[0])
    assert filters == (0 if worker.unsealed else 1)
    if not worker.unsealed:
        assert (status["NoNewPrivs"], int(status["CapPrm"][0], 16)) == (["1"], 0)
