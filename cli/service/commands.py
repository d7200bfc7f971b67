"""The arguments of an operator's commands. The work is done in modules that load on first use."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cli.authoring import DEFAULT_URL, Key, Url

DEFAULT_DATA_DIR = Path("talehost-data")

Host = Annotated[str, Option(envvar="TALEHOST_HOST", help="The address to listen on.")]
Port = Annotated[
    int, Option(envvar="TALEHOST_PORT", min=0, max=65535, help="With 0, any free port.")
]
RedisUrl = Annotated[
    str | None,
    Option(
        envvar="TALEHOST_REDIS_URL",
        metavar="URL",
        help="A shared Redis. If it has a password, use the variable: anyone can read flags.",
    ),
]
DataDir = Annotated[
    Path, Option(envvar="TALEHOST_DATA_DIR", help="Holds the private Redis and the admin key.")
]


class Part(StrEnum):
    JAIL = "jail"
    REDIS = "redis"
    MODEL = "model"
    ARCHIVE = "archive"


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    data_dir: DataDir = DEFAULT_DATA_DIR,
    workers: Annotated[int, Option(envvar="TALEHOST_WORKERS", min=1, max=256)] = 2,
    redis_url: RedisUrl = None,
    samples: Annotated[bool, Option(help="Load the samples if there is no scenario.")] = True,
) -> None:
    """Run the API, the workers and, with no Redis URL, a private Redis."""
    from cli.service.serve import run_service

    run_service(host, port, data_dir, workers, redis_url, samples=samples)


def api(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    redis_url: RedisUrl = None,
    fd: Annotated[int | None, Option(help="Use this open socket instead of a port.")] = None,
) -> None:
    """Run one API process on a shared Redis."""
    from cli.service.api_process import run_api

    run_api(host, port, fd, redis_url)


def worker(
    redis_url: RedisUrl = None,
    check: Annotated[
        bool, Option("--check", help="Start none, and fail unless one is alive on this host.")
    ] = False,
) -> None:
    """Run one worker on a shared Redis."""
    if check:
        from cli.doctor.workers import require_local_worker

        require_local_worker(redis_url)
        return
    from cli.service.worker_process import run_worker

    run_worker(redis_url)


def status(
    url: Url = DEFAULT_URL,
    key: Key = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
    as_json: Annotated[bool, Option("--json", help="Print the server's answer as it is.")] = False,
) -> None:
    """Show a server's queue, workers and recent turns."""
    from cli.client import Client
    from cli.service.folder import DataFolder
    from cli.service.status import show_status

    if not key and re.fullmatch(r"http://(127\.0\.0\.1|localhost)(:\d+)?/?", url):
        key = DataFolder(data_dir).admin_key()  # This machine's key goes to no other.
    show_status(Client(url, key), as_json=as_json)


def doctor(
    parts: Annotated[list[Part] | None, Argument(help="Check only these.")] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
    redis_url: RedisUrl = None,
    strict: Annotated[bool, Option("--strict", help="Exit with 1 if there is a warning.")] = False,
) -> None:
    """Check what the service needs, and say how to mend it. The service may be running."""
    from cli.doctor.examining import examine

    examine(parts or list(Part), data_dir, redis_url, strict=strict)


def backup(
    file: Annotated[Path, Argument(dir_okay=False, help="Where to write it.")],
    data_dir: DataDir = DEFAULT_DATA_DIR,
    redis_url: RedisUrl = None,
) -> None:
    """Save keys, scenarios and adventures to a file. The service may be running."""
    from cli.service.backups import write_backup

    write_backup(file, data_dir, redis_url)


def restore(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="A backup.")],
    data_dir: DataDir = DEFAULT_DATA_DIR,
    redis_url: RedisUrl = None,
    only_missing: Annotated[
        bool, Option("--only-missing", help="Pass over what is there already, instead of refusing.")
    ] = False,
    adventure: Annotated[
        str | None, Option(metavar="ID", help="Restore this adventure, and nothing else.")
    ] = None,
) -> None:
    """Load a backup. Nothing is ever overwritten."""
    from cli.service.backups import restore_backup

    restore_backup(file, data_dir, redis_url, only_missing=only_missing, adventure_id=adventure)
