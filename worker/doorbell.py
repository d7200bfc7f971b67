"""How an idle worker hears of a new job."""

from store import names
from store.database import Database


class Doorbell:
    def __init__(self, db: Database) -> None:
        self._channel = db.redis.pubsub()

    def reset(self) -> None:
        """Call before looking at the queue, so that no ring after the look is missed."""
        if not self._channel.subscribed:
            self._channel.subscribe(names.DOORBELL)
        while self._channel.get_message():
            pass

    def wait(self, seconds: float) -> None:
        self._channel.get_message(timeout=seconds)

    def close(self) -> None:
        self._channel.close()
