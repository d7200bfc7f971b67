import io
import os
import sys
from contextlib import nullcontext
from dataclasses import dataclass

import pytest

from cli.main import main
from game.settings import GameSettings
from sandbox.supervisor import Sandbox


@dataclass
class Ran:
    code: int
    out: str
    err: str

    def after(self, line):
        """What `play` answered to the last line like this one."""
        _, echoed, rest = self.out.rpartition(f"> {line}\n")
        assert echoed, self.out
        return rest.split("\n\n> ")[0].strip()


@pytest.fixture(scope="session")
def cli_sandbox():
    with Sandbox(GameSettings()) as sandbox:
        yield sandbox


@pytest.fixture(autouse=True)
def _clean_slate(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("TALEHOST_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def talehost(monkeypatch, capsys, cli_sandbox):
    """Runs the command in this process. All runs share one real sandbox, which starts but once."""
    for module in ("cli.play.loop", "cli.testing"):
        monkeypatch.setattr(f"{module}.open_sandbox", lambda _: nullcontext(cli_sandbox))

    def talehost(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["talehost", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code, *capsys.readouterr())

    return talehost


@pytest.fixture
def play(talehost):
    def play(scenario, *lines, options=()):
        stdin = "".join(f"{line}\n" for line in lines).encode()
        return talehost("play", scenario, "--seed", 0, *options, stdin=stdin)

    return play


@pytest.fixture
def scenario(tmp_path):
    """Writes a scenario's folder. Each keyword is a JavaScript file."""

    def scenario(manifest="", folder="story", **scripts):
        path = tmp_path / folder
        (path / "tests").mkdir(parents=True, exist_ok=True)
        fields = f"name: Test\ndialect: classic\nprompt: You stand at the gate.\n{manifest}"
        (path / "scenario.yaml").write_text(fields)
        for name, source in scripts.items():
            (path / f"{name}.js").write_text(source)
        return path

    return scenario
