"""An engine for tests alone. It runs plain Python, as a script that escaped its engine would."""

import ctypes
import importlib
import json
import os
import re  # noqa: F401
import resource
import signal  # noqa: F401
import socket  # noqa: F401
import threading
from pathlib import Path

from sandbox.calls import Completed, Failed

NOBODY = 65534
PR_SET_DUMPABLE = 4
PR_SET_PTRACER = 0x59616D61

libc = ctypes.CDLL(None, use_errno=True)


def become_ordinary():
    """Gives up root for good. It follows the imports, which only root may be able to read."""
    os.setgroups([])
    os.setresgid(NOBODY, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, NOBODY)
    libc.prctl(PR_SET_DUMPABLE, ctypes.c_ulong(1))  # As if that user had started it.


def let_trace(ancestor):
    """Some kernels guard a process's memory themselves. Here only the seal must stand between."""
    libc.prctl(PR_SET_PTRACER, ctypes.c_ulong(ancestor))


def c(function, *arguments):
    """Calls libc, for what Python has no function."""
    words = [ctypes.c_long(it) if isinstance(it, int) else it for it in arguments]
    if getattr(libc, function)(*words) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return True


def read_across(pid, address, size):
    buffer, span = ctypes.create_string_buffer(size), ctypes.c_size_t * 2
    here, there = span(ctypes.addressof(buffer), size), span(address, size)
    c("process_vm_readv", pid, here, 1, there, 1, 0)
    return buffer.raw.decode()


def lift_memory_limit():
    limits = (ctypes.c_ulong * 2)(resource.RLIM_INFINITY, resource.RLIM_INFINITY)
    return c("setrlimit", resource.RLIMIT_DATA, limits)


def in_thread(function):
    outcome = []

    def work():
        try:
            outcome.append(function())
        except OSError as error:
            outcome.append(error)

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    if isinstance(outcome[0], OSError):
        raise outcome[0]
    return outcome[0]


class Probe:
    """The hook is one expression, over the call's `info` and this module's names."""

    def __init__(self, limits):
        let_trace(os.getppid())
        lines = map(str.split, Path("/proc/self/maps").read_text().splitlines())
        self.mappings = [line[0].split("-") for line in lines if line[1] == "rw-p"]

    def inherited_memory(self):
        size = os.sysconf("SC_PAGE_SIZE")
        return b"".join(
            ctypes.string_at(page, size)
            for start, end in self.mappings
            for page in range(int(start, 16), int(end, 16), size)
            if libc.madvise(ctypes.c_void_p(page), ctypes.c_size_t(size), 0) == 0  # Still mapped.
        )

    def keep(self, text):
        self.kept = ctypes.create_string_buffer(text.encode())
        return {"pid": os.getpid(), "address": ctypes.addressof(self.kept), "size": len(text)}

    def descriptors(self):
        return [it for it in range(3, 1024) if libc.close(it) == 0]

    def run(self, call):
        try:
            value = eval(call.program.input, globals() | json.loads(call.info) | {"probe": self})
        except Exception as error:
            return Failed("script_error", f"{type(error).__name__}: {error}")
        return Completed(json.dumps(value, default=repr), False, call.state, "[]", (), 1)


class OrdinaryProbe(Probe):
    @staticmethod
    def preload(limits):
        importlib.import_module("sandbox.jail.seal")
        become_ordinary()
