"""Real `talehost` processes, each with its output in a file."""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import redis

from benchmarks.rig.cluster import environment
from benchmarks.rig.processes import children_of
from tests.harness.client import PATIENCE_SECONDS, Client, eventually

ADMIN_KEY = "the-test-admin-key"
TALEHOST = [sys.executable, "-m", "cli"]


def talehost(*arguments, **settings):
    """Run a command to its end."""
    return subprocess.run(
        [*TALEHOST, *map(str, arguments)],
        env=environment(**settings),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


def with_own_mounts(script, argument="sh"):
    """Put before a command, this runs it under mounts that `script` makes and only it sees."""
    script = f'{script.strip()} && exec "$@"'
    words = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, str(argument)]
    if not shutil.which("unshare") or subprocess.run([*words, "true"]).returncode:
        pytest.skip("this machine lets us make no mount of our own")
    return words


class Process:
    def __init__(self, log, arguments, **settings):
        self.log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [*TALEHOST, *map(str, arguments)],
                env=environment(**settings),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def output(self):
        return self.log.read_text()

    def logged(self):
        return [json.loads(line) for line in self.output.splitlines() if line.startswith("{")]

    def says(self, pattern):
        def look():
            alive = self.process.poll() is None
            found = re.search(pattern, self.output)
            assert found or alive, self.output
            return found

        return eventually(look)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()


class Server(Process):
    """`talehost serve` on a free port, with its private Redis in `folder`."""

    def __init__(self, folder, *, workers=1, samples=False, port=0, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = folder / "data"
        arguments = ["serve", "--port", port, "--data-dir", self.data_dir, "--workers", workers]
        arguments += [] if samples else ["--no-samples"]
        settings = {"admin_key": ADMIN_KEY, **settings}
        super().__init__(folder / "serve.log", arguments, **settings)
        try:
            self.url = self.says(r"ready at (\S+)\n")[1]
        except BaseException:
            self.process.kill()
            raise
        key = settings["admin_key"] or (self.data_dir / "admin-key").read_text().strip()
        self.admin = Client(self.url, key)

    def pids(self, word):
        """Of its `api`, `worker` or `redis` processes."""
        commands = {
            it: Path(f"/proc/{it}/cmdline").read_text() for it in children_of(self.process.pid)
        }
        marker = "redis" if word == "redis" else f"\0{word}\0"
        return [pid for pid, command in commands.items() if marker in command]

    @property
    def redis_url(self):
        [pid] = self.pids("redis")
        return f"unix:///proc/{pid}/cwd/redis.sock"

    def redis(self):
        return redis.Redis.from_url(self.redis_url, protocol=2)
