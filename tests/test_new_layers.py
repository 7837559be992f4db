import math
import os

import pytest
from osgeo import ogr

from support import box, read_shapes, sql

DOME = "CURVEPOLYGON (COMPOUNDCURVE (CIRCULARSTRING (0 0,5 5,10 0),(10 0,0 0)))"


def results(editor):
    """Each feature's values, and its area or else its length."""
    shapes = [ogr.CreateGeometryFromWkt(wkt or "LINESTRING EMPTY") for wkt in editor.shapes().values()]
    return [(*row["attributes"].values(), round([int, shape.Length, shape.GetArea][shape.GetDimension()](), 6))
            for row, shape in zip(editor.do("rows")["rows"], shapes)]


@pytest.mark.parametrize("kind, shape", [
    ("point", "POINT (1 2)"), ("linem", "LINESTRING M (0 0 1,1 1 2)"), ("curvepolygon", DOME), ("geometry", DOME),
    ("MultiPolygonZM", "MULTIPOLYGON ZM (((0 0 1 2,1 0 3 4,1 1 5 6,0 0 1 2)))"),
])
def test_a_scratch_layer_becomes_a_file_that_takes_further_edits(editor, tmp_path, kind, shape):
    path = str(tmp_path / "a.gpkg")
    editor.do(f"new things {kind} name:text=none floors:integer=2 ok:boolean=true day:date --crs EPSG:32617")
    editor.do(f"add '{shape}'", "duplicate", "select fid 1", "delete")
    assert "scratch" in editor.error("save")
    assert not editor.do("save " + path, "layers")["layers"][0]["unsaved"]
    assert sql(path, "SELECT fid, name, floors, ok, day FROM things") == [(2, "none", 2, 1, None)]
    assert "is open" in editor.error("save " + path)
    editor.do("undo", f"add '{shape}'", "save", "remove", "open " + path, f"add '{shape}'", "save")
    assert read_shapes(path) == [shape] * 4 and editor.column("floors") == [2] * 4
    assert editor.do("layers")["layers"][0]["crs"] == "EPSG:32617"


def test_a_layer_made_in_a_file_is_there_at_once_and_replaces_nothing(alidade):
    alidade.do("new things polygon fid:text geom:text --crs EPSG:3857 --file a.gpkg")
    assert read_shapes("a.gpkg") == []
    alidade.do(f"add '{box(0)}'", "set fid \"'x'\"", "set geom \"'y'\"", "save")
    assert alidade.error("new things point --file a.gpkg") and alidade.error("new other point --file no/a.gpkg")
    assert len(alidade.do("layers")["layers"]) == 1 and read_shapes("a.gpkg") == [box(0)]
    assert sql("a.gpkg", "SELECT fid, geom FROM things") == [("x", "y")] and not os.path.exists("no")


@pytest.mark.parametrize("line, cause", [
    ("new a blob", "geometry type"), ("new a point n", "not a field"), ("new a point n:colour", "colour"),
    ("new a point n:text N:real", "already"), ("new a point n:integer=many", "many"), ("new a point :text", "name"),
    ("new '' point", "name"), ("new a point --crs nowhere", "nowhere"), ("clip absent", "absent"),
    ("clip roads", "polygons"), ("dissolve absent", "absent"), ("buffer 0", "more than 0"), ("buffer far", "far"),
])
def test_a_refused_layer_leaves_no_trace(editor, line, cause):
    editor.fill("roads line", "LINESTRING (0 0,1 1)")
    before = editor.do("layers"), editor.do("history")
    assert cause in editor.error(line)
    assert (editor.do("layers"), editor.do("history")) == before


def test_making_a_layer_is_a_step(editor):
    editor.fill("things polygon", box(0))
    assert editor.do("dissolve")["layers"][0]["name"] == "things dissolved"
    assert [layer["name"] for layer in editor.do("undo", "layers")["layers"]] == ["things"]
    assert editor.do("redo") and results(editor) == [(1, 100)]


def test_last_values_replace_the_defaults_on_request(editor):
    editor.do("new things point n:integer=1", "add 'POINT (0 0)'", "set n 5", "add 'POINT (0 1)'", "set n 'n + 6'")
    editor.do("option last-values on", "add 'POINT (0 2)'")
    assert editor.column("n") == [5, 7, 7]


BOXES, ROAD = [box(0), box(10), box(40)], ["LINESTRING (0 5,30 5)"]
POINTS = ["POINT (6 5)", "POINT (12 5)", "POINT (50 5)"]


@pytest.mark.parametrize("kind, shapes, script, expected", [
    ("polygon", BOXES, ["clip zones"], [(1, 50), (2, 100)]),
    ("polygon", BOXES, ["select fid 2 3", "clip zones"], [(2, 100)]),
    ("polygon", BOXES, ["filter 'n <> 2'", "clip zones"], [(1, 50)]),
    ("polygon", BOXES, ["select fid 1", "delete", "clip zones"], [(2, 100)]),
    ("polygon", [box(-5)], ["clip zones"], []),
    ("line", ROAD, ["clip zones"], [(1, 17)]),
    ("point", POINTS, ["clip zones"], [(1, 0), (2, 0)]),
    ("polygon", BOXES, ["intersect zones"], [(1, 1, 50), (2, 1, 20), (2, 2, 80)]),
    ("line", ROAD, ["intersect zones"], [(1, 1, 7), (1, 2, 10)]),
    ("polygon", BOXES, ["join-by-location zones"], [(1, 1, 1, 100), (2, 2, 2, 100), (3, None, 0, 100)]),
    ("point", POINTS, ["join-by-location zones"], [(1, 1, 1, 0), (2, 1, 2, 0), (3, None, 0, 0)]),
    ("polygon", BOXES, ["dissolve"], [(3, 300)]),
    ("polygon", BOXES, ["select fid 2", "set n 1", "select none", "dissolve n"], [(1, 2, 200), (3, 1, 100)]),
    ("polygon", [], ["dissolve"], []),
    ("polygon", [box(0), box(20, 0, 2)], ["buffer -2"], [(1, 36), (2, 0)]),
    ("line", ROAD, ["buffer 1"], [(1, round(60 + 16 * math.sin(math.pi / 16), 6))]),
])
def test_what_an_analysis_gives(editor, kind, shapes, script, expected):
    editor.fill("zones polygon", "POLYGON ((5 0,12 0,12 10,5 10,5 0))", box(12))
    editor.fill("things " + kind, *shapes)
    editor.do(*script)
    assert results(editor) == expected


def test_an_analysis_crosses_systems_and_keeps_heights_and_measures(editor, tmp_path):
    editor.fill("zones polygon --crs EPSG:4326", box(0, -1, 2))
    editor.fill("roads linezm", "LINESTRING ZM (-10 0 0 100,10 0 20 300)")
    assert [field["name"] for field in editor.do("intersect zones")["layers"][0]["fields"]] == ["n", "n_2"]
    editor.do(f"save {tmp_path}/a.gpkg")
    assert read_shapes(f"{tmp_path}/a.gpkg", 0) == ["MULTILINESTRING ZM ((0 0 10 200,10 0 20 300))"]


def test_a_clipped_line_keeps_its_direction(editor):
    editor.fill("zones polygon", box(0), box(10))
    editor.fill("roads line", "LINESTRING (25 1,-5 1)")
    assert editor.do("clip zones") and editor.shapes() == {1: "MULTILINESTRING ((20 1,10 1,0 1))"}


def test_a_buffer_in_degrees_is_in_metres(editor):
    editor.fill("wells pointz --crs EPSG:4326", "POINT Z (10 60 7)")
    assert editor.do("buffer 100", "select all", "measure")["area"] == pytest.approx(16e4 * math.sin(math.pi / 16))
    assert ogr.CreateGeometryFromWkt(editor.shapes()[1]).GetEnvelope3D()[4:] == (7, 7)


@pytest.mark.parametrize("line", ["clip zones", "intersect zones", "dissolve", "buffer 1"])
def test_an_analysis_straightens_arcs_only_when_that_is_meant(editor, line):
    editor.fill("zones polygon", box(0))
    editor.fill("things curvepolygon", DOME)
    assert "Arcs" in editor.error(line)
    assert editor.do("join-by-location zones") and editor.shapes() == {1: DOME}
    assert editor.do(line + " --lossy") and editor.shapes()[1].startswith("MULTIPOLYGON")
