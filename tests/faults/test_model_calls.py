import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.rig.cluster import ADMIN_KEY, running
from benchmarks.rig.model import model
from tests.faults.counting import SCRIPTS, turns_applied
from tests.faults.held_model import HeldModel
from tests.harness.client import PATIENCE_SECONDS, Client


def test_a_model_call_outlasts_its_api_process():
    """One story, since each API process takes seconds to start."""
    held = HeldModel()
    with model(held.think) as url, running(workers=1, model_url=url, lease_seconds=1.5) as cluster:
        first = Client(cluster.admin.url, ADMIN_KEY)
        adventure = first.adventure(first.scenario(SCRIPTS))
        turn = adventure.begin("start")
        assert held.is_asked()

        # The lease is renewed for as long as the model thinks, so no other process calls it.
        heir = cluster.add_api()
        cluster.await_ready()
        assert not held.is_asked(within=1.6)

        cluster.apis[0].end_by(0)
        assert held.is_asked()
        held.answer(2)
        second = Client(cluster.admins[1].url, ADMIN_KEY)
        adventure = adventure.through(second)
        assert adventure.ended(turn)["status"] == "completed"
        assert turns_applied(adventure) == 0

        # Told to stop, it first answers the caller who is waiting.
        with ThreadPoolExecutor() as threads, adventure.events() as stream:
            waiting = threads.submit(adventure.play, "do", "wait")
            assert held.is_asked()
            heir.ask_to_stop()
            list(stream)  # Streams end as the drain begins.
            held.answer()
            assert waiting.result()["status"] == "completed"
        assert heir.end_by(time.monotonic() + PATIENCE_SECONDS) == 0
