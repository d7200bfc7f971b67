from threading import Semaphore

from tests.harness.client import PATIENCE_SECONDS


class HeldModel:
    """Answers only when the test says so."""

    def __init__(self):
        self._asked, self._answers = Semaphore(0), Semaphore(0)

    def think(self):
        self._asked.release()
        self._answers.acquire(timeout=PATIENCE_SECONDS)

    def is_asked(self, within=PATIENCE_SECONDS):
        return self._asked.acquire(timeout=within)

    def answer(self, calls=1):
        self._answers.release(calls)
