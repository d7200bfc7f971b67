"""How long a turn is held up when the process that has it is killed."""

import time
from contextlib import suppress
from functools import partial

from benchmarks.rig.client import AT_ONCE, Client, Unanswered, until
from benchmarks.rig.cluster import running
from benchmarks.rig.model import model
from benchmarks.rig.processes import frozen
from benchmarks.service.measuring import DICE, milliseconds
from benchmarks.tables import heading, row
from cli.service.children import Child


def after_kills() -> None:
    """From a SIGKILL to the end of the turn that it hit, with the default settings."""
    heading("Seconds from the kill to the end of the turn", "Killed", "Seconds")
    asked: list[float] = []

    def think() -> None:
        asked.append(time.monotonic())
        time.sleep(0.2)

    with model(think) as url, running(model_url=url) as cluster:
        admin = cluster.admin
        path = admin.started(admin.scenario(DICE))

        def begin() -> str:
            asked.clear()
            return str(admin.post(f"{path}/turns", {"type": "continue"}, AT_ONCE)["id"])

        def report(name: str, turn: str) -> None:
            row(name, milliseconds(partial(until, partial(_has_completed, admin, turn))) / 1000)

        with frozen(cluster.jails()):
            cluster.worker_on(turn := begin()).end_by(0)
        report("Its worker, which stays dead", turn)
        for name, victim in (("The API process", cluster.apis[0]), ("Redis", cluster.stores[0])):
            turn = begin()
            until(lambda: asked, pause=0.005)
            _restart(victim)
            report(f"{name}, during the model call, started again at once", turn)


def _restart(child: Child) -> None:
    child.end_by(0)
    child.start()


def _has_completed(admin: Client, turn: str) -> bool:
    with suppress(Unanswered):
        return bool(admin.get(f"/v1/turns/{turn}")["status"] == "completed")
    return False
