"""Nothing is written to, or taken for deleted from, an archive that is not this Redis's."""

import os
from itertools import count

import pytest

from benchmarks.rig.cluster import running
from lifecycle.archive.checking import check_archive
from lifecycle.backup.restoring import restore
from lifecycle.deletion import delete_adventure
from store.archive import ledger
from store.archive.objects import ArchiveUnavailable
from store.db import keyspace
from tests.archive.vault import Vault
from tests.backup.stored import Stored
from tests.backup.world import FOR_EVER
from tests.harness.client import Adventure

FIXTURE = Stored("format-2")
ADVENTURE = Adventure(None, **FIXTURE.then["adventures"]["archived"])


@pytest.fixture(scope="module")
def redis_url():
    with running(apis=0, workers=0) as cluster:
        yield cluster.settings["redis_url"]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
def restored(redis_url, folder):
    """Restores a backup into a further Redis database with no service. All name the one folder."""
    numbers = count()

    def restored(warn=pytest.fail):
        settings = {"trace_seconds": FOR_EVER, "archive_after_seconds": FOR_EVER}
        vault = Vault(f"{redis_url}/{next(numbers)}", archive_url=str(folder), **settings)
        vault.db.redis.flushdb()
        restore(vault.db, FIXTURE.folder / "backup.gz", warn, only_missing=False)
        return vault

    return restored


def test_erasing_the_only_archived_adventure_waits_for_its_storage(restored, folder, tmp_path):
    (vault := restored()).put_away(ADVENTURE)
    real = folder.rename(tmp_path / "real")
    folder.mkdir()
    delete_adventure(vault.db, ADVENTURE.id)
    with pytest.raises(ArchiveUnavailable) as refused:
        vault.collect()
    assert "not the one used so far" in refused.value.cause

    real.rename(folder)
    assert vault.objects_of(ADVENTURE)
    vault.collect()
    assert not vault.objects_of(ADVENTURE)


def test_a_new_archive_can_be_begun_as_the_refusal_says(restored, folder, tmp_path):
    (vault := restored()).put_away(ADVENTURE)
    delete_adventure(vault.db, ADVENTURE.id)
    folder.rename(tmp_path / "old")
    with pytest.raises(ArchiveUnavailable) as refused:
        check_archive(vault.db)
    assert f"delete {keyspace.ARCHIVE_MARK} in Redis" in refused.value.cause
    vault.db.redis.delete(keyspace.ARCHIVE_MARK)
    assert "works" in check_archive(vault.db)


def test_a_restored_copy_leaves_the_originals_archive_alone(restored):
    (original := restored()).put_away(ADVENTURE)
    objects, warnings = original.objects_of(ADVENTURE), []
    copy = restored(warnings.append)
    assert ["belongs to another Redis" in it for it in warnings] == [True]

    delete_adventure(copy.db, ADVENTURE.id)
    with pytest.raises(ArchiveUnavailable) as refused:
        copy.collect()
    assert original.objects_of(ADVENTURE) == objects

    [mark] = copy.archive.places_of(ledger.MARKS)
    assert ledger.MARKS in refused.value.cause
    copy.archive.delete(mark)
    assert "works" in check_archive(copy.db)


def test_an_archive_from_before_marks_gets_one_with_no_further_archiving(restored):
    (original := restored()).put_away(ADVENTURE)
    original.archive.delete(*original.archive.places_of(ledger.MARKS))
    original.db.redis.delete(keyspace.ARCHIVE_MARK)
    original.collect()
    restored((warnings := []).append)
    assert ["belongs to another Redis" in it for it in warnings] == [True]


def test_a_kill_as_the_mark_is_written_does_not_disown_the_archive(restored, monkeypatch):
    vault = restored()
    put = vault.archive.put

    def put_and_die(place, content):
        put(place, content)
        raise KeyboardInterrupt

    monkeypatch.setattr(vault.archive, "put", put_and_die)
    with pytest.raises(KeyboardInterrupt):
        vault.put_away(ADVENTURE)
    monkeypatch.undo()

    assert "works" in check_archive(vault.db)
    vault.put_away(ADVENTURE)
    assert len(vault.archive.places_of(ledger.MARKS)) == 1


def test_the_check_reads_what_it_samples(restored, folder):
    (vault := restored()).put_away(ADVENTURE)
    assert check_archive(vault.db).endswith("Read as a test: 1.")
    [file] = folder.rglob(f"*.{vault.head(ADVENTURE.id).archived}.gz")
    os.truncate(file, 100)
    with pytest.raises(ArchiveUnavailable) as refused:
        check_archive(vault.db)
    assert f"adventure {ADVENTURE.id} is damaged" in refused.value.cause
