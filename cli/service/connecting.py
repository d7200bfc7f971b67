"""Reaching Redis when a process starts."""

import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import structlog
from redis import exceptions

from cli.terminal import Unavailable
from game.refusals import Invalid
from lifecycle.migration.upgrading import WrongFormat, open_format, stored_format
from store.db import keyspace
from store.db.database import Database, RedisError
from store.settings import StoreSettings

PATIENCE_SECONDS = 5
OLDEST_REDIS = (6, 2)
ACL = "~talehost:* ~rq:* resetchannels &talehost:* +@all -@dangerous +info +client|list"
EVICTION_REMEDY = "Set its maxmemory-policy to noeviction."
_UNSUPPORTED = {
    "cluster": "This is Redis Cluster, which Talehost cannot use. Set `cluster-enabled no`.",
    "sentinel": "This is a Sentinel. Name it in TALEHOST_REDIS_SENTINELS, and give the "
    "master's name as the URL's host.",
}


def store_settings(redis_url: str | None) -> StoreSettings:
    given: dict[str, Any] = {"redis_url": redis_url} if redis_url else {}
    return StoreSettings(**given)


def connect(settings: StoreSettings, *, only_looking: bool = False) -> Database:
    """Waits a moment for a Redis that is starting, and for as long as one takes to load.

    With `only_looking`, the stored data is neither marked as ours nor upgraded.
    """
    if settings.redis_url is None:
        message = "Give --redis-url or set TALEHOST_REDIS_URL. `talehost serve` needs neither."
        raise Invalid("no_redis_url", message)
    try:
        db = Database(settings)
    except ValueError:
        message = (
            "The Redis URL should look like redis://:PASSWORD@HOST:6379/0 or unix:///PATH, "
            "with any @, /, ? or # in the password percent-encoded."
        )
        raise Invalid("bad_redis_url", message) from None
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            _require_supported(db)
            _require_channels(db)
            if only_looking:
                stored_format(db)
            else:
                open_format(db)
                _warn_of_eviction(db)
            return db
        except WrongFormat as error:
            raise Unavailable(str(error)) from None
        except exceptions.NoPermissionError as error:
            raise Unavailable(f"Redis's ACL is too narrow: {error}. Talehost needs {ACL}") from None
        except exceptions.BusyLoadingError:
            pass
        except RedisError as error:
            if isinstance(error, exceptions.AuthenticationError) or time.monotonic() > give_up_at:
                raise _unusable(error) from None
        time.sleep(0.05)


def may_drop_data(memory: Mapping[str, Any]) -> bool:
    """Given the `memory` section of INFO."""
    return bool(memory.get("maxmemory")) and memory.get("maxmemory_policy") != "noeviction"


def _unusable(error: RedisError) -> Unavailable:
    remedy = "Check that it runs, and that its URL is right."
    if isinstance(error, exceptions.AuthenticationError):
        remedy = "Check the user and the password in its URL."
    return Unavailable(f"Redis cannot be used: {str(error).rstrip('.')}. {remedy}")


def _require_supported(db: Database) -> None:
    """An older one lacks commands that we use, and would apply half of a write."""
    with suppress(exceptions.NoPermissionError):  # An ACL may forbid the question.
        server = db.redis.info("server")
        found = str(server["redis_version"])
        if tuple(map(int, found.split(".")[:2])) < OLDEST_REDIS:
            needed = ".".join(map(str, OLDEST_REDIS))
            raise Unavailable(f"This Redis is version {found}. Talehost needs {needed} or later.")
        if refusal := _UNSUPPORTED.get(server.get("redis_mode") or server.get("server_mode")):
            raise Unavailable(refusal)


def _require_channels(db: Database) -> None:
    """A user that is new in Redis 7 has none. An empty message wakes nobody who minds."""
    for channel in (keyspace.NEWS, keyspace.DOORBELL, keyspace.doorbell("nobody")):
        db.redis.publish(channel, "")


def _warn_of_eviction(db: Database) -> None:
    with suppress(exceptions.ResponseError):  # An ACL may forbid the question.
        if may_drop_data(db.redis.info("memory")):
            structlog.get_logger().warning("redis may drop data", remedy=EVICTION_REMEDY)
