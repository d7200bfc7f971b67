import struct
import tracemalloc
import zipfile

import pytest

from tests.files.bringing import AI_DUNGEON, SCRIPTS, refusal, scripts, upload, within, zipped

MB = 1024 * 1024
FLAGS, UNPACKED_SIZE = 8, 24


def patched(data, offset, number, width="I"):
    """With one field of the last member's entry in the directory overwritten."""
    data = bytearray(data)
    struct.pack_into(f"<{width}", data, data.rindex(b"PK\x01\x02") + offset, number)
    return bytes(data)


@pytest.mark.parametrize(
    "archive",
    [
        zipped(AI_DUNGEON, zipfile.ZIP_STORED),
        zipped({"Quest\\": "", **within("Quest\\src\\", AI_DUNGEON)}),
        zipped({"Quest/": "", "__MACOSX/Quest/._shared.js": "?", **within("Quest/", AI_DUNGEON)}),
        zipped(within("./", AI_DUNGEON)),
    ],
    ids=["stored", "windows", "macos", "dotted"],
)
def test_zips_from_any_system_give_the_same_scripts(archive):
    assert scripts(upload({"a.zip": archive})) == SCRIPTS


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (b"", "is damaged, or is not a zip"),
        (zipped(AI_DUNGEON)[:-30], "is damaged, or is not a zip"),
        (zipped({}), "there are no files"),
        (patched(zipped(AI_DUNGEON), FLAGS, 1, "H"), "is encrypted"),
        (zipped(AI_DUNGEON, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"../input.js": ""}), "'../input.js' does not name a file inside"),
        (zipped({"C:\\input.js": ""}), "is not a relative path"),
        (zipped({"input.js": "1", "./input.js": "2"}), "twice"),
        (zipped({"a/" * 600 + "input.js": ""}), "over the limit of 1,024"),
        (zipped({"inner.zip": zipped(AI_DUNGEON)}), "among 'inner.zip'"),
    ],
    ids=range(10),
)
def test_a_bad_zip_is_refused_with_its_cause(archive, cause):
    assert cause in refusal({"a.zip": archive}).message


@pytest.mark.parametrize(("claimed", "cause"), [(20 * MB, "20,971,520 bytes"), (9, "is damaged")])
def test_a_bomb_is_never_inflated_whatever_size_it_claims(claimed, cause):
    bomb = patched(zipped({"input.js": bytes(20 * MB)}), UNPACKED_SIZE, claimed)
    tracemalloc.start()
    try:
        message = refusal({"a.zip": bomb}, max_upload_bytes=MB).message
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert cause in message and peak < MB


def test_too_many_files_are_refused():
    archive = zipped(dict.fromkeys(map(str, range(10_001)), ""), zipfile.ZIP_STORED)
    assert "10,001 files is over the limit of 10,000" in refusal({"a.zip": archive}).message


def test_scripts_past_their_limit_are_refused_by_name():
    files = {"a.zip": zipped({"shared.js": "é" * 30, "input.js": "1" * 41})}
    assert "up to 'input.js': 101 bytes" in refusal(files, max_script_bytes=100).message
    assert scripts(upload(files, max_script_bytes=101))["input"] == "1" * 41
