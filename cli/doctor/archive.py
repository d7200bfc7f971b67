"""Whether idle adventures can leave Redis, and those that have left can be found."""

from cli.doctor.findings import Findings, note, ok
from cli.doctor.reaching import redis_of
from cli.service.folder import DataFolder, require_own
from cli.service.private_redis import has_run_in
from cli.terminal import Unavailable
from lifecycle.archive.checking import check_archive as try_archive
from store.archive.objects import ArchiveUnavailable
from store.archive.opening import folder_named
from store.settings import StoreSettings


def check_archive(settings: StoreSettings, folder: DataFolder) -> Findings:
    if not (settings.redis_url or settings.archive_url or has_run_in(folder)):
        yield note(f"There is none yet. `talehost serve` will keep it in {folder.path}.")
        return
    with redis_of(settings, folder) as db:
        url = db.settings.archive_url
        if path := folder_named(url):
            require_own(path)
            if settings.archive_url and not path.exists():
                yield note(f"{path} does not exist, so this check makes it.", "Check its spelling.")
        try:
            found = try_archive(db)
        except ArchiveUnavailable as error:
            key = settings.archive_access_key  # S3 quotes the key that it refuses.
            raise Unavailable(error.cause.replace(key, "[key]") if key else error.cause) from None
    yield ok(found) if url else note(found)
