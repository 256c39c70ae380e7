"""Replacing a file where the system locks open ones, as Windows does."""

import os

import pytest

from swarmfit import _files

pytestmark = pytest.mark.skipif(os.name != "nt", reason="only Windows refuses")


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "table.csv").write_bytes(b"old")
    return path


def replace(path):
    with _files.replacing(path) as file:
        file.write(b"new")


def contents(folder):
    return [each.read_bytes() for each in folder.iterdir()]


def test_a_reader_that_lets_go_is_waited_for(old, monkeypatch):
    with old.open("rb") as reader:
        monkeypatch.setattr(_files.time, "sleep", lambda _: reader.close())
        replace(old)
    assert contents(old.parent) == [b"new"]


def test_a_file_that_stays_open_is_named_and_kept(old, monkeypatch):
    monkeypatch.setattr(_files, "_PAUSES", [0])
    with old.open("rb"), pytest.raises(PermissionError, match=r"another program.*table\.csv"):
        replace(old)
    assert contents(old.parent) == [b"old"]
