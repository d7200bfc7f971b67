"""Reaching the Redis that the service would use, shared or private, and changing nothing in it."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pydantic import SecretStr

from cli.service.connecting import connect
from cli.service.folder import DataFolder, require_own
from cli.service.private_redis import LOG, has_run_in, is_running, visiting
from cli.terminal import Unavailable
from store.db.database import Database, RedisError
from store.settings import StoreSettings


@contextmanager
def shared_redis(settings: StoreSettings) -> Iterator[Database]:
    """It waits for no replica, since a lack of them is one of the things to be found."""
    db = connect(settings.model_copy(update={"redis_replicas": 0}), only_looking=True)
    try:
        yield db
    except RedisError as error:
        raise Unavailable(
            f"Redis failed during the check. Its log may explain this: {error}"
        ) from None
    finally:
        db.close()


@contextmanager
def redis_of(settings: StoreSettings, folder: DataFolder) -> Iterator[Database]:
    """A folder that is not made yet stays so, and an empty one stands in for it."""
    with ExitStack() as stack:
        if settings.redis_url is None:
            if not has_run_in(folder):
                folder = DataFolder(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            elif not is_running(folder):
                require_own(folder.path)
            url = stack.enter_context(visiting(folder))
            settings = folder.with_archive(
                settings.model_copy(update={"redis_url": SecretStr(url)})
            )
            stack.enter_context(_naming_the_log(folder))
        yield stack.enter_context(shared_redis(settings))


@contextmanager
def _naming_the_log(folder: DataFolder) -> Iterator[None]:
    try:
        yield
    except Unavailable:
        if is_running(folder):
            raise
        raise Unavailable(f"Redis did not start. {folder.path / LOG} says why.") from None
