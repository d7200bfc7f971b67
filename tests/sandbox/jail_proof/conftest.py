import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from uuid import uuid4

import pytest

from tests.sandbox.jail_proof.probe import NOBODY


def new_secret():
    return f"secret-{uuid4().hex}"


class Worker:
    """The test's end of worker.py."""

    def __init__(self, process, uid, sealed, secret, mark):
        self.process, self.uid, self.secret, self.mark = process, uid, secret, mark
        self.unsealed = not sealed
        self.place = json.loads(process.stdout.readline())

    def send(self, source, scenario=None, **names):
        print(
            json.dumps([scenario or uuid4().hex, source, names], default=str),
            file=self.process.stdin,
            flush=True,
        )
        self.reply = json.loads(self.process.stdout.readline())
        return json.loads(self.reply.get("text", "null"))

    def evaluate(self, source, **names):
        value = self.send(source, **names)
        assert "code" not in self.reply, self.reply
        return value

    def attempt(self, source, **names):
        """Under the seal it must be the kernel that refuses, not a slip in the attempt."""
        value = self.send(source, **names)
        if not self.unsealed:
            assert self.reply.get("message", "").startswith("PermissionError: [Errno 1]"), (
                self.reply
            )
        return value


@pytest.fixture(scope="package", params=["root", "ordinary user"])
def uid(request):
    if request.param == "ordinary user":
        return os.getuid() or NOBODY
    if os.getuid():
        pytest.skip("only root can test a jail that root started")
    return 0


@pytest.fixture(scope="package", params=[True, False], ids=["sealed", "seal off"])
def worker(request, uid):
    secret, mark = new_secret(), new_secret()
    plan = json.dumps([request.param, uid != os.getuid(), mark])
    with subprocess.Popen(
        [sys.executable, "-m", "tests.sandbox.jail_proof.worker", plan],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"SECRET": secret},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield Worker(process, uid, request.param, secret, mark)


@pytest.fixture
def folder(uid):
    """It and its one file belong to the jail's user."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "file").write_text("private")
        for path in (folder, folder / "file"):
            os.chown(path, uid, -1)
        yield folder
