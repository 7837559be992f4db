import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from osgeo import gdal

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
    gdal.VectorTranslate("things.sqlite", write_vector("things.geojson", [box(0)], n=[1]))
    alidade.do("open things.sqlite", "select all", "set n 2")
    files = {file: file.read_bytes() for file in Path().glob("*.*")}
    assert "export" in alidade.error("save")
    assert "exists" in alidade.error("export " + path)
    assert {file: file.read_bytes() for file in Path().glob("*.*")} == files
    alidade.do("export b.gpkg")
    assert sql("b.gpkg", "SELECT n FROM things") == [(2,)]


@pytest.mark.parametrize("kind, stored, shown, warns", [
    ("INTEGER", "n/a", "n/a", True), ("INTEGER", 2.7, "2.7", True), ("MEDIUMINT", 5 * 10**9, 5 * 10**9, False),
    ("SMALLINT", 70000, 70000, False), ("REAL", "1,5", "1,5", True), ("FLOAT", 0.1, 0.1, False),
    ("DATE", "31.12.2020", "31.12.2020", True), ("BOOLEAN", 2, "2", True),
    ("DATETIME", "2020-01-02T03:04:05.123456Z", "2020-01-02T03:04:05.123456Z", True),
    ("BIGINT", 2**60 + 1, 2**60 + 1, False), ("VARCHAR(20)", "007", "007", False), ("DECIMAL(9,2)", 5, 5, False),
    ("TIMESTAMP", "2020-01-02 03:04:05", "2020-01-02 03:04:05", False),
])
def test_a_cell_that_defies_its_column_survives(alidade, path, kind, stored, shown, warns):
    sql(path, f"ALTER TABLE things ADD odd {kind}")
    sql(path, "UPDATE things SET odd = ? WHERE fid = 2", stored)
    assert ("warnings" in alidade.do("open " + path)) == warns
    assert alidade.column("odd") == [None, shown, None]
    alidade.do("export b.gpkg", "select all", "set odd NULL", "save")
    assert sql(path, "SELECT count(odd) FROM things") == [(0,)]
    alidade.do("undo", "save", "set n 0", "save")
    assert sql(path, "SELECT odd FROM things WHERE fid = 2") == [(stored,)]
    assert sql("b.gpkg", "SELECT odd FROM things WHERE fid = 2") == [(shown,)]


def test_text_that_is_not_utf8_cannot_be_overwritten(alidade, path):
    sql(path, "UPDATE things SET text = CAST(x'4dfc6c6c6572' AS TEXT)")
    assert "read-only" in alidade.do("open " + path)["warnings"][0]
    alidade.do("select all", "set n 0", "save")
    assert "read-only" in alidade.error("set text NULL")
    assert sql(path, "SELECT DISTINCT n, hex(text) FROM things") == [(0, "4DFC6C6C6572")]


def test_what_the_file_derives_is_read_back_and_is_no_conflict(alidade, path):
    sql(path, "ALTER TABLE things ADD twice INTEGER GENERATED ALWAYS AS (2 * n)")
    sql(path, "CREATE TRIGGER t AFTER UPDATE OF n ON things BEGIN UPDATE things SET text = n WHERE fid = new.fid; END")
    alidade.do("open " + path, "select fid 1", "set n 5", "save", "set n 6", "save")
    assert alidade.do("rows")["rows"][0]["attributes"] == {"n": 6, "text": "6", "twice": 12}
    assert "read-only" in alidade.error("set twice 1")


def test_a_new_field_cannot_take_the_name_of_the_key_or_geometry(alidade, path):
    alidade.do("open " + path)
    assert "already" in alidade.error("add-field FID text") and "already" in alidade.error("add-field geom text")


def test_anything_that_opens_can_be_exported(alidade):
    values = {"id": 1, "Name": "a", "name": "10:30", "day": "2020/01/02", "list": ["a,b", "c"]}
    feature = {"type": "Feature", "properties": values, "geometry": {"type": "Point", "coordinates": [1, 2]}}
    Path("(g).geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature] * 2}))
    alidade.do("open (g).geojson", "export b.gpkg")
    rows = sql("b.gpkg", 'SELECT id, Name, name_, day, list FROM "layer_(g)"')
    assert [[*row[:4], json.loads(row[4])] for row in rows] == [list(values.values())] * 2
