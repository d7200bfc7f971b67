import time
from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore

from benchmarks.rig.cluster import ADMIN_KEY, running
from benchmarks.rig.model import model
from tests.faults.counting import SCRIPTS, turns_applied
from tests.harness.client import PATIENCE_SECONDS, Client, eventually


def test_a_model_call_outlasts_its_api_process(tmp_path):
    """One story, since each API process takes seconds to start."""
    asked, answers = Semaphore(0), Semaphore(0)

    def think():
        asked.release()
        answers.acquire(timeout=PATIENCE_SECONDS)

    def is_asked():
        return asked.acquire(timeout=PATIENCE_SECONDS)

    with model(think) as url, running(workers=1, model_url=url, lease_seconds=1.5) as cluster:
        first = Client(f"http://127.0.0.1:{cluster.admin.port}", ADMIN_KEY)
        adventure = first.adventure(first.scenario(SCRIPTS))
        turn = adventure.begin("start")
        assert is_asked()

        # The lease is renewed for as long as the model thinks, so no other process calls it.
        heir = cluster.add_api()
        cluster.await_ready()
        assert not asked.acquire(timeout=1.6)

        cluster.apis[0].end_by(0)
        assert is_asked()
        answers.release(2)
        second = Client(f"http://127.0.0.1:{cluster.admins[1].port}", ADMIN_KEY)
        adventure = adventure.through(second)
        assert adventure.ended(turn)["status"] == "completed"
        assert turns_applied(adventure) == 0

        # Told to stop, it first answers the caller who is waiting.
        with ThreadPoolExecutor() as threads, adventure.events() as stream:
            waiting = threads.submit(adventure.play, "do", "wait")
            assert is_asked()
            heir.ask_to_stop()
            list(stream)  # Streams end as the drain begins.
            answers.release()
            assert waiting.result()["status"] == "completed"
        eventually(lambda: not heir.alive)
        assert heir.end_by(time.monotonic()) == 0
