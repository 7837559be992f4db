import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from support import box, read_shapes, sql, write_vector


@pytest.fixture
def path():
    return write_vector("a.gpkg", [box(0), box(20), box(40)], n=[1, 2, 3], text=["a", "", None])


def test_a_save_writes_the_edits_and_nothing_else(alidade, path):
    write_vector(path, [box(0)], "other", n=[9])
    sql(path, "ALTER TABLE things ADD seen DATETIME")
    sql(path, "UPDATE things SET seen = '2020-01-02T03:04:05.678912+05:45'")
    before, other = sql(path, "SELECT * FROM things"), sql(path, "SELECT * FROM other")
    alidade.do("open " + path, "select fid 2", "set n 9007199254740993", "move 0 100")
    assert sql(path, "SELECT * FROM things") == before
    alidade.do("save")
    after = sql(path, "SELECT * FROM things")
    assert (after[0], after[2], sql(path, "SELECT * FROM other")) == (before[0], before[2], other)
    assert after[1][2:] == (9007199254740993, *before[1][3:]) and read_shapes(path)[1] == box(20, 100)
    assert sql(path, "SELECT id FROM rtree_things_geom WHERE miny > 50") == [(2,)]
    assert not alidade.do("layers")["layers"][0]["unsaved"]


def test_undo_reaches_back_past_a_save(alidade, path):
    before = sql(path, "SELECT * FROM things")
    alidade.do("open " + path, "select all", "add-field day date", "set day \"'2024-02-29'\"", "move 1 1", "save")
    assert sql(path, "SELECT DISTINCT day FROM things") == [("2024-02-29",)]
    alidade.do("undo", "undo", "undo", "save")
    assert sql(path, "SELECT * FROM things") == before


def test_a_save_that_fails_halfway_writes_nothing_and_keeps_the_edits(alidade, path):
    sql(path, "CREATE TRIGGER veto BEFORE UPDATE OF n ON things WHEN new.n = 30 BEGIN SELECT raise(FAIL, 'veto'); END")
    before = sql(path, "SELECT * FROM things")
    alidade.do("open " + path, "select all", "move 5 5", "set n 'n * 10'")
    assert "veto" in alidade.error("save")
    assert sql(path, "SELECT * FROM things") == before
    sql(path, "DROP TRIGGER veto")
    alidade.do("save")
    assert sql(path, "SELECT n FROM things") == [(10,), (20,), (30,)] and read_shapes(path)[0] == box(5, 5)


def test_another_programs_edits_are_never_overwritten(alidade, path):
    alidade.do("open " + path, "select fid 1", "set n 10")
    sql(path, "UPDATE things SET n = 77 WHERE fid = 2")
    alidade.do("save", "select fid 2", "set n 20")
    assert "Another program" in alidade.error("save")
    assert sql(path, "SELECT n FROM things") == [(10,), (77,), (3,)]


def test_a_locked_or_missing_file_keeps_the_edits(alidade, path):
    alidade.do("open " + path, "select all", "set n 5")
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in alidade.error("save")
    os.remove(path)
    assert "No such file" in alidade.error("save")
    alidade.do("export rescued.gpkg")
    assert sql("rescued.gpkg", "SELECT n, text FROM things") == [(5, "a"), (5, ""), (5, None)]


def test_names_and_values_stay_text_in_sql(alidade):
    path = write_vector("a.gpkg", [box(0)], 'the "x"; --', **{'it\'s "odd"': ["a"]})
    alidade.do("open " + path, "select all", r'''set "it's \"odd\"" "'''"''');--'" '"', "save")
    assert sql(path, 'SELECT * FROM "the ""x""; --"')[0][2] == "');--"


def test_other_formats_are_exported_and_never_touched(alidade, path):
    alidade.do("open " + write_vector("things.shp", [box(0)], n=[1]), "select all", "set n 2")
    files = {file: file.read_bytes() for file in Path().glob("*.*")}
    assert "Export" in alidade.error("save")
    assert "exists" in alidade.error("export " + path)
    assert {file: file.read_bytes() for file in Path().glob("*.*")} == files
    alidade.do("export b.gpkg")
    assert sql("b.gpkg", "SELECT n FROM things") == [(2,)]
