"""The archive that the settings name."""

import re
from pathlib import Path

from game.refusals import Invalid
from store.archive.folder import Folder
from store.archive.objects import Archive, ArchiveUnavailable, Place
from store.settings import StoreSettings

_ENDPOINT = r"(https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/[\w./-]*)?)?"


def open_archive(settings: StoreSettings) -> Archive:
    """It does not wait for the storage, so that a process can start while that is down."""
    url = settings.archive_url
    if not url:
        return _Unset()
    if folder := folder_named(url):
        return Folder(folder)
    if not re.fullmatch(r"s3://[\w.-]+(/\w[\w.=-]*)*/?", url, re.ASCII):
        raise _bad("TALEHOST_ARCHIVE_URL should be a folder's path, or s3://BUCKET/PREFIX.")
    # The library would panic at its first request over what the next two refuse.
    if not re.fullmatch(_ENDPOINT, settings.archive_endpoint, re.ASCII):
        raise _bad("TALEHOST_ARCHIVE_ENDPOINT should look like https://HOST or http://HOST:PORT.")
    signed = f"{settings.archive_region} {settings.archive_access_key}"
    if not re.fullmatch(r"[\w-]+ [!-~]*", signed, re.ASCII):
        raise _bad("TALEHOST_ARCHIVE_REGION or the access key has a character that none can have.")
    # Without both, the library would ask the cloud's metadata address for some.
    if not (settings.archive_access_key and settings.archive_secret_key):
        raise _bad("A bucket needs TALEHOST_ARCHIVE_ACCESS_KEY and TALEHOST_ARCHIVE_SECRET_KEY.")
    from store.archive.bucket import Bucket

    return Bucket(
        settings, settings.archive_access_key, settings.archive_secret_key.get_secret_value()
    )


def folder_named(url: str | None) -> Path | None:
    return Path(url).expanduser().absolute() if url and "://" not in url else None


def _bad(message: str) -> Invalid:
    return Invalid("bad_archive", message)


class _Unset:
    """Nothing is archived by this process, but another may have done so."""

    def put(self, place: Place, content: bytes) -> None:
        raise self._fault()

    def get(self, place: Place) -> bytes:
        raise self._fault()

    def places_of(self, adventure_id: str) -> list[Place]:
        raise self._fault()

    def delete(self, place: Place) -> None:
        raise self._fault()

    def _fault(self) -> ArchiveUnavailable:
        return ArchiveUnavailable("This Redis has an archive. Name it in TALEHOST_ARCHIVE_URL.")
