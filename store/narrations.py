"""Turns that await the server's model. An API process holds each under a lease that it renews."""

from collections.abc import Collection

from redis.client import Pipeline

from store import names, news
from store.database import Database

_CLAIM = """
local due = redis.call("ZRANGEBYSCORE", KEYS[1], "-inf", ARGV[1], "LIMIT", 0, ARGV[3])
for _, turn in ipairs(due) do redis.call("ZADD", KEYS[1], ARGV[2], turn) end
return due
"""


def offer(pipe: Pipeline, turn_id: str, now: float) -> None:
    pipe.zadd(names.NARRATIONS, {turn_id: now})
    news.announce(pipe, news.NARRATION)


def close(pipe: Pipeline, turn_id: str) -> None:
    pipe.zrem(names.NARRATIONS, turn_id)


def claim(db: Database, limit: int) -> list[str]:
    """Turns that nobody holds, or whose holder has gone silent."""
    now, script = db.now(), db.redis.register_script(_CLAIM)
    due = script(keys=[names.NARRATIONS], args=[now, now + db.settings.lease_seconds, limit])
    return [turn_id.decode() for turn_id in due]


def hold(db: Database, turn_ids: Collection[str], seconds: float) -> set[str]:
    """Renew leases, or with 0 seconds give them up. Returns the turns that no longer wait."""
    pipe = db.redis.pipeline()
    pipe.zadd(names.NARRATIONS, dict.fromkeys(turn_ids, db.now() + seconds), xx=True)
    scores = pipe.zmscore(names.NARRATIONS, list(turn_ids)).execute()[-1]
    return {turn_id for turn_id, score in zip(turn_ids, scores, strict=True) if score is None}
