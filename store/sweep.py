"""What must happen because time has passed. Every process does it, so no one of them is needed."""

from game.reports import TurnError
from store import mods, names, progress, queue, stats
from store.database import Database

SWEEP_SECONDS = 1.0
_OVERDUE = TurnError(code="deadline_exceeded", message="Nobody finished the turn in time.")


def sweep(db: Database) -> None:
    now = db.now()
    for turn_id in db.redis.zrangebyscore(names.DEADLINES, "-inf", now, 0, 100):
        progress.fail(db, turn_id.decode(), _OVERDUE, when=lambda turn: turn.deadline <= now)
    mods.delete_expired(db, now)
    stats.sample_backlog(db, queue.backlog(db), now)
