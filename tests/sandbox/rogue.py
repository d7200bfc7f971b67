"""An engine that has taken over its jail. The hook's text names what it does."""

import ctypes
import json
import os
import time

from sandbox.calls import Checked, Completed
from sandbox.errors import EngineUnavailable
from sandbox.wire import LENGTH

HONEST = {
    "outcome": "completed",
    "text": "forged",
    "stop": False,
    "state": None,
    "quests": None,
    "entries": [],
    "next_entry_id": 1,
    "logs": [],
    "mod_calls": [],
    "warm": False,
}


def framed(body):
    return LENGTH.pack(len(body)) + body


def forged(**fields):
    return framed(json.dumps(HONEST | fields).encode())


def send(data):
    os.write(1, data)
    time.sleep(60)


def trickle():
    os.write(1, LENGTH.pack(1000))
    while os.write(1, b" "):
        time.sleep(0.05)


DEEDS = {
    "exit": lambda: os._exit(0),
    "segfault": lambda: ctypes.string_at(0),
    "raise": lambda: 1 / 0,
    "die mid-header": lambda: (os.write(1, b"\0\0"), os._exit(0)),
    "die mid-reply": lambda: (os.write(1, forged()[:-5]), os._exit(0)),
    "close its pipe": lambda: (os.close(1), time.sleep(60)),
    "garbage": lambda: send(b"Segmentation fault\n"),
    "framed garbage": lambda: send(framed(b"\xff\x00{")),
    "empty frame": lambda: send(framed(b"")),
    "oversized frame": lambda: send(LENGTH.pack(2**32 - 1)),
    "two replies": lambda: send(forged() * 2),
    "state that is not JSON": lambda: send(forged(state="{")),
    "sleep": lambda: time.sleep(60),
    "trickle": trickle,
    "stop reading": lambda: (os.close(0), send(forged())),
}


class Rogue:
    def __init__(self, limits):
        pass

    def check(self, program):
        DEEDS.get(program.input, lambda: None)()
        return Checked()

    def run(self, call):
        DEEDS.get(call.text, lambda: None)()
        return Completed(str(os.getpid()), False, call.state, "[]", (), 1)


class Unavailable:
    def __init__(self, limits):
        raise EngineUnavailable("It needs a newer loom.")


class Broken:
    def __init__(self, limits):
        raise RuntimeError("The loom is jammed.")
