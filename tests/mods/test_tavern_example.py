import subprocess
import sys

from benchmarks.rig.cluster import environment
from examples import tavern
from tests.harness.client import PATIENCE_SECONDS


def visit(url, key, *lines):
    return subprocess.run(
        [sys.executable, tavern.__file__],
        input="\n".join(lines),
        env=environment(url=url, key=key) | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


def test_the_cook_serves_until_the_hunger_is_gone(editor):
    orders = "Good evening.", "The goose!", "Stew, then.", "And bread.", "More stew."
    run = visit(editor.url, editor.key, *orders)

    assert (run.returncode, run.stderr) == (0, "")
    assert [line for line in run.stdout.splitlines() if line.startswith("*")] == [
        "* The traveller cannot afford the goose.",
        "* The traveller pays for the stew and eats it.",
        "* The traveller pays for the bread and eats it.",
    ]
    assert "(well fed; coins: 2)" in run.stdout

    [adventure] = editor.get("/v1/adventures")["items"]
    last, bread, stew, *_ = editor.get(f"/v1/adventures/{adventure['id']}/turns")["items"]
    assert "The traveller is faint with hunger." in stew["context"]
    assert "[Result of ServeFood: The traveller cannot afford the goose.]" in stew["context"]
    assert "The traveller is peckish." in bread["context"]
    assert ("The traveller is" in last["context"], last["actions"]) == (False, [])


def test_a_wrong_key_is_explained(server):
    run = visit(server.url, "wrong")
    assert run.returncode == 1
    assert run.stderr.startswith("Talehost refused") and "unknown, expired" in run.stderr
