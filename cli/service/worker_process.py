"""`talehost worker`."""

import gc

from cli.service.connecting import connect, settings_for
from cli.service.logs import log_as_json
from sandbox.supervisor import Sandbox
from store.settings import StoreSettings
from worker.turn_worker import TurnWorker


def run_worker(redis_url: str | None) -> None:
    log_as_json("worker")
    settings = settings_for(StoreSettings, redis_url)
    db = connect(settings)
    with Sandbox(settings) as sandbox:
        sandbox.self_test()
        gc.freeze()  # A full collection would else walk every library.
        TurnWorker(db, sandbox).work()
