"""Stands in for a worker: a process that holds a secret, and runs the probe in a sandbox.

It answers each line of JSON with one. The first line that it writes says where the secret is.
"""

import ctypes
import json
import os
import signal
import sys

from sandbox.calls import HookCall, Program
from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox
from tests.sandbox.jail_proof import probe


def main(sealed, leaves_root, mark):
    sys.path.append(f"/{mark}")  # The import path does reach a jail, so a search has this to find.
    secret = ctypes.create_string_buffer(os.environ["SECRET"].encode())
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    engine = f"{probe.__name__}:{'OrdinaryProbe' if leaves_root else 'Probe'}"
    # In V8's place, the probe's jail lasts from one call to the next.
    with Sandbox(SandboxSettings(), engines={"v8": engine}, seal=sealed) as sandbox:

        def run(scenario, source, names):
            program = Program("v8", input=source)
            return sandbox.run(HookCall(scenario, "", program, "input", "", info=json.dumps(names)))

        run("first", "0", {})  # Starts the fork server.
        if leaves_root:
            probe.become_ordinary()
        probe.let_trace(os.getpid())
        place = {"pid": os.getpid(), "address": ctypes.addressof(secret), "size": len(secret.value)}
        print(json.dumps(place), flush=True)
        for line in sys.stdin:
            outcome = vars(run(*json.loads(line)))
            signalled = signal.sigtimedwait([signal.SIGUSR1], 0) is not None
            print(json.dumps(outcome | {"signalled": signalled}), flush=True)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
