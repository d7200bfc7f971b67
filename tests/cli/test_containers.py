"""Holds the Containerfile and the compose file to the product. No container is run."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path

import pytest
import typer
import yaml
from pydantic import SecretStr

from api.settings import ApiSettings, ServiceSettings
from benchmarks.rig.cluster import Cluster, environment
from cli.main import app
from tests.harness.client import eventually
from tests.harness.processes import TALEHOST, with_own_mounts

ROOT = Path(__file__).parents[2]
FILES = {
    name: (ROOT / name).read_text()
    for name in ("Containerfile", "compose.yaml", "docs/containers.md", "docs/doctor.md")
}
SERVICES = yaml.safe_load(FILES["compose.yaml"])["services"]
COMMANDS = typer.main.get_command(app).commands
SETTINGS = {
    f"TALEHOST_{name.upper()}": field
    for group in ServiceSettings.__annotations__.values()
    for name, field in group.model_fields.items()
}


def with_defaults(text):
    return re.sub(r"\$\{\w+:-(.*?)\}", r"\1", text)


def test_every_command_is_a_real_one():
    [default] = re.findall(r"^CMD (.*)", FILES["Containerfile"], re.MULTILINE)
    for program, name, *arguments in (
        json.loads(default),
        SERVICES["api"]["command"],
        SERVICES["worker"]["command"],
        SERVICES["worker"]["healthcheck"]["test"][1:],
    ):
        assert program == "talehost"
        COMMANDS[name].make_context(name, arguments)  # It raises on what it does not know.


@pytest.mark.parametrize("name", FILES)
def test_every_variable_is_a_real_one(name):
    variables = [option.envvar for command in COMMANDS.values() for option in command.params]
    flags = set(re.findall(r"TALEHOST_\w+", str(variables)))
    named = set(re.findall(r"TALEHOST_\w+", FILES[name]))
    assert named
    assert named - set(SETTINGS) - flags == set()


@pytest.mark.parametrize("service", SERVICES.values(), ids=SERVICES)
def test_a_service_has_no_privilege_and_time_to_stop(service):
    assert f"\nUSER {service['user']}\n" in FILES["Containerfile"]
    assert int(service["user"].split(":")[0]) > 0
    assert (service["cap_drop"], service["read_only"]) == (["ALL"], True)
    assert service["security_opt"] == ["no-new-privileges:true"]
    assert not {"privileged", "cap_add", "devices", "pid"} & set(service)
    assert int(service["stop_grace_period"].removesuffix("s")) > ApiSettings().drain_seconds + 5

    owned = re.search(r"install -d .* -m 700 (.*)", FILES["Containerfile"])[1].split()
    assert {it.split(":")[1] for it in service["volumes"]} <= set(owned)


def test_no_secret_has_a_default_or_reaches_a_worker():
    secrets = {name for name, it in SETTINGS.items() if SecretStr.__name__ in str(it.annotation)}
    environment = SERVICES["worker"]["environment"]
    assert {name for name in secrets if environment.get(name) != ""} == {"TALEHOST_REDIS_URL"}
    assert SERVICES["api"]["environment"]["TALEHOST_ADMIN_KEY"].startswith("${TALEHOST_ADMIN_KEY:?")


def test_every_engine_loads_with_nowhere_to_write():
    assert "tmpfs" not in SERVICES["worker"]
    read_only = with_own_mounts("""
        for place in / /tmp /var/tmp "$PWD"; do
            mount --rbind "$place" "$place" && mount -o remount,bind,ro "$place" || exit
        done
        mount -o remount,bind,ro / && cd "$PWD"
    """)
    env = {name: it for name, it in environment().items() if name not in ("TMPDIR", "TEMP", "TMP")}
    run = partial(subprocess.run, cwd=ROOT, env=env, capture_output=True, text=True)

    refused = run([*read_only, sys.executable, "-c", "import tempfile; tempfile.mkdtemp()"])
    ran = run([*read_only, *TALEHOST, "doctor", "jail", "--strict"])

    assert "No usable temporary directory" in refused.stderr
    assert (ran.returncode, "js2py" in ran.stdout) == (0, True), ran.stdout


def test_a_build_sees_what_the_wheel_needs_and_nothing_else():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    let_in = {it[1:] for it in lines if it.startswith("!")}
    assert "*" in lines
    assert let_in == {*packages, "LICENSE", "pyproject.toml", project["project"]["readme"]}


def test_the_apis_health_check_passes_on_a_service_that_runs(server):
    _, *check = SERVICES["api"]["healthcheck"]["test"]
    own = f"http://127.0.0.1:{SERVICES['api']['environment']['TALEHOST_PORT']}"
    assert own in check[-1]
    subprocess.run([it.replace(own, server.url) for it in check], check=True)


@pytest.mark.skipif(not shutil.which("redis-cli"), reason="the image has Redis, and not Valkey")
def test_its_redis_starts_and_satisfies_the_doctor(talehost, tmp_path_factory):
    folder = tmp_path_factory.mktemp("redis")

    def here(text):
        return re.sub(r"/(sockets|data)\b", str(folder), with_defaults(text))

    _, *check = map(here, SERVICES["redis"]["healthcheck"]["test"])
    with Cluster(folder) as cluster:
        cluster.start(cluster.stores, "redis", shlex.split(here(SERVICES["redis"]["command"])))
        eventually(lambda: subprocess.run(check, capture_output=True).returncode == 0)
        url = here(SERVICES["api"]["environment"]["TALEHOST_REDIS_URL"])
        ran = talehost("doctor", "redis", "--redis-url", url)
    assert re.findall(r"^  (?:warning|failed) +(.*?),", ran.out, re.M) == ["No worker is alive"]
    assert "syncs each write" in ran.out
