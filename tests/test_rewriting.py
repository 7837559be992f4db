"""Saving GeoJSON, FlatGeobuf and CSV in place."""

import json
import os
from pathlib import Path

import pytest
from osgeo import gdal, ogr

from support import box, write_vector

GEOJSON = """\ufeff{
  "type": "FeatureCollection", "licence": {"features": ["CC0"]}, "bbox": [1, 2, 5, 6],
  "features": [
    {"type": "Feature", "id": "a", "by": "survey \\"}",
     "properties": {"n": 1, "gr\\u00f6\\u00dfe": 1.50, "wide": 123456789012345678, "tags": {"a": [1]}, "mixed": 7},
     "geometry": {"type": "Point", "note": 1, "coordinates": [1.000000000000000111, 2e0]}},
    {"type": "Feature", "id": "b", "bbox": [3, 4, 3, 4], "properties": {"n": 2, "mixed": "007", "empty": ""},
     "geometry": {"type": "Point", "coordinates": [3, 4]}},
    {"type": "Feature", "id": "c", "properties": null, "geometry": {"coordinates": [5, 6], "type": "Point"}}
  ]
}
"""
CSV = ('Wells;;\r\n\r\nname;lon;lat;depth;seen;code\r\n"Aach" ;7,625;51,96;1,50;31.01.2024;007\r\n;;;;;\r\n'
       'Bühl;6°57\'36"E;50,94;NA;01.02.2024;12;more\r\nCelle;;;2\r\n')


def write(path, text, encoding="utf-8"):
    Path(path).write_bytes(text.encode(encoding))
    return path


def changed(alidade, path, text, *lines, encoding="utf-8"):
    alidade.do(f"open {write(path, text, encoding)} --encoding {encoding}", *lines, "save")
    return Path(path).read_bytes().decode(encoding)


@pytest.mark.parametrize("lines, replacements", [
    (["select where 'n = 1'", "set größe 2"], [("1.50", "2.0")]),
    (["select where 'n = 1'", "set mixed 8", "set tags \"'{\\\"b\\\":2}'\""],
     [('7}', '8}'), ('{"a": [1]}', '{"b":2}')]),
    (["select where 'n = 2'", "set mixed 8", "set empty NULL"], [('"007"', '"8"'), ('"empty": ""', '"empty": null')]),
    (["select where 'n = 2'", "set id \"'z'\"", "set wide 5"], [('"b"', '"z"'), ('""}', '"", "wide": 5}')]),
    (["select where 'n IS NULL'", "set n 3"], [("null", '{"n": 3}')]),
    (["select where 'n = 2'", "move 0.1 9"],
     [("[3, 4, 3, 4]", "[3.1, 13.0, 3.1, 13.0]"), ("[3, 4]", "[3.1, 13.0]"),
      ("[1, 2, 5, 6]", "[1.0, 2.0, 5.0, 13.0]")]),
    (["add-field more text", "save", "undo"], [("null", "{}")]),
])
def test_geojson_changes_only_where_it_was_edited(alidade, lines, replacements):
    expected = GEOJSON
    for old, new in replacements:
        expected = expected.replace(old, new)
    assert changed(alidade, "a.geojson", GEOJSON, *lines) == expected


def test_a_deleted_feature_comes_back_with_its_foreign_members(alidade):
    text = changed(alidade, "a.json", GEOJSON, "select all", "delete", "save", "add 'POINT (0 0)'", "save", "undo",
                   "undo")
    assert json.loads(text[1:]) == json.loads(GEOJSON[1:])


def test_a_lone_feature_becomes_a_collection_only_when_it_has_to(alidade):
    feature = '{"type":"Feature","id":7,"properties":{"n":1},"geometry":{"type":"Point","coordinates":[1,2]}}'
    assert changed(alidade, "a.geojson", feature, "select all", "set n 2") == feature.replace("1}", "2}")
    alidade.do("add 'POINT (3 4)'", "save")
    assert [found["id"] for found in json.loads(Path("a.geojson").read_text())["features"]] == [7, 8]


def test_geojson_never_drops_a_fourth_number(alidade):
    text = '{"type": "Feature", "properties": {"n": 1}, "geometry": {"type": "LineString", "coordinates": %s}}'
    text %= "[[1, 2, 3, 1600], [2, 3, 4, 1601]]"
    assert "1601" in changed(alidade, "a.geojson", text, "select all", "set n 2")
    assert alidade.do("move 1 1") and "fourth" in alidade.error("save")


def test_geojson_whose_types_change_with_an_edit_is_saved(alidade):
    features = [{"type": "Feature", "id": id_, "properties": {"b": b}, "geometry": None}
                for id_, b in [(-5, "x"), (3, 1), (4, "y")]]
    text = changed(alidade, "a.geojson", json.dumps({"type": "FeatureCollection", "features": features}),
                   "select where \"b = 'x'\"", "delete", "select where \"b = '1'\"", "set b \"'1.10'\"")
    assert [(found["id"], found["properties"]["b"]) for found in json.loads(text)["features"]] == [(3, "1.10"),
                                                                                                   (4, "y")]


def test_a_row_without_a_position_keeps_its_half_of_one(alidade):
    alidade.do("open " + write("a.csv", "n,lon,lat\n1,7.5,\n2,7,51\n"), "select all", "delete", "undo")
    assert alidade.column("lon") == [7.5, 7]


def test_an_integer_beyond_64_bits_is_named_and_saved_as_it_was(alidade):
    text = '{"type": "Feature", "geometry": null, "properties": {"n": 1, "hash": 18446744073709551615}}'
    reply = alidade.do("open " + write("a.geojson", text))
    assert alidade.column("hash") != [2**63 - 1] or "“hash”" in reply["warnings"][0]
    assert alidade.do("select all", "set n 2", "save") and Path("a.geojson").read_text() == text.replace("1,", "2,")


def test_geojson_says_first_that_it_has_no_arcs_or_measures(alidade):
    alidade.do("open " + write_vector("a.geojson", ["POINT (0 0)", "LINESTRING (0 0,1 1)"], n=[1, 2]))
    assert "Arcs" in alidade.error("add 'CIRCULARSTRING (0 0,1 1,2 0)'")
    assert "(M)" in alidade.error("add 'POINT M (1 2 3)'")
    alidade.do("add 'CIRCULARSTRING (0 0,1 1,2 0)' --lossy", "add 'POINT ZM (1 2 3 4)' --lossy", "save")


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252", "utf-16le"])
@pytest.mark.parametrize("lines, replacements", [
    (["select fid 1", "set name \"'Aä'\"", "set depth 2.25"], [('"Aach" ', '"Aä"'), ("1,50", "2,25")]),
    (["select fid 2", "set seen \"'2025-12-03'\"", "set code \"'a;\\\"b'\""],
     [("01.02.2024;12", '03.12.2025;"a;""b"')]),
    (["select fid 1", "set depth 3"], [("1,50", "3,0")]),
    (["select fid 1", "move 0.5 0"], [("7,625", "8,125")]),
    (["select fid 3", "set code \"'1'\""], [(";2\r", ";2;;1\r")]),
    (["select fid 1", "delete"], [('"Aach" ;7,625;51,96;1,50;31.01.2024;007\r\n', "")]),
    (["add 'POINT (1.5 2)'"], [(";2\r\n", ";2\r\n;1,5;2;;;;\r\n")]),
    (["add-field new real", "select fid 1", "set new 0.5"],
     [("code", "code;;new"), ("007", "007;;0,5"), ("more", "more;"), (";2\r", ";2;;;;\r")]),
])
def test_csv_changes_only_where_it_was_edited(alidade, lines, replacements, encoding):
    expected = CSV
    for old, new in replacements:
        expected = expected.replace(old, new)
    assert changed(alidade, "a.csv", CSV, *lines, encoding=encoding) == expected


def test_the_coordinate_fields_of_a_csv_follow_its_points(alidade):
    alidade.do("open " + write("a.csv", CSV), "select fid 1", "move 1 0")
    assert alidade.column("lon") == [8.625, 6.96, None] and "move" in alidade.error("set lon 5")
    alidade.do("undo")
    assert alidade.column("lon")[0] == 7.625 and not alidade.do("layers")["layers"][0]["unsaved"]


def test_what_a_csv_cannot_hold_is_refused_at_once_and_has_a_way_out(alidade):
    alidade.do(f"open {write('a.csv', CSV, 'cp1252')} --encoding windows-1252", "select fid 1", "move 1 0")
    assert "東" in alidade.error("set name \"'東'\"") and "empty" in alidade.error("set name \"''\"")
    assert "only single" in alidade.error("add 'MULTIPOINT (1 2,3 4)'")
    alidade.do("save b.gpkg", "set name \"'東'\"", "move 1 0", "save", "undo", "undo", "undo", "save", "open b.gpkg")
    assert alidade.column("lon")[0] == 7.625 and Path("a.csv").read_bytes() == CSV.encode("cp1252")


SHAPES = ["POINT ZM (1 2 3 4)", "MULTIPOINT ZM ((1 2 3 4),(5 6 7 8))", "LINESTRING ZM (0 0 1 2,1 1 3 4)",
          "POLYGON ZM ((0 0 1 1,9 0 1 1,9 9 1 1,0 0 1 1),(5 1 2 2,8 1 2 2,8 4 2 2,5 1 2 2))",
          "MULTILINESTRING ZM ((0 0 1 2,1 1 3 4),(2 2 0 0,3 3 0 0))",
          "MULTIPOLYGON ZM (((0 0 1 1,9 0 1 1,9 9 1 1,0 0 1 1)),((20 0 1 1,29 0 1 1,29 9 1 1,20 0 1 1)))",
          "COMPOUNDCURVE ZM (CIRCULARSTRING ZM (0 0 0 0,1 1 0 0,2 0 0 0),(2 0 0 0,3 0 1 1))",
          "GEOMETRYCOLLECTION ZM (POINT ZM (1 2 3 4),LINESTRING ZM (0 0 1 2,1 1 3 4))"]


def test_flatgeobuf_takes_every_kind_of_geometry(alidade):
    gdal.VectorTranslate("a.fgb", write_vector("a.gpkg", SHAPES, n=range(8)), geometryType="GEOMETRYZM")
    alidade.do("open a.fgb")
    before = alidade.state()
    alidade.do("select all", "move 1 1", "save", "undo", "save", "open a.fgb")
    assert alidade.state() == before and sorted(before[1].values()) == sorted(SHAPES)


def test_flatgeobuf_keeps_the_bytes_that_gdal_would_round(alidade):
    gdal.VectorTranslate("a.fgb", write_vector("a.gpkg", [box(0)], n=[1], seen=["2020-01-02T03:04:05.123456+05:30"]))
    data = Path("a.fgb").read_bytes()
    alidade.do("open a.fgb", "select all", "set n 2", "add-field day date", "set day \"'2024-02-29'\"", "save")
    assert b"05.123456+05:30" in Path("a.fgb").read_bytes() and Path("a.fgb").read_bytes()[:8] == data[:8]


@pytest.mark.parametrize("count", [1, 16, 17, 300])
def test_the_index_of_flatgeobuf_finds_what_was_moved(alidade, count):
    alidade.do("open " + write_vector("a.fgb", [box(20 * n) for n in range(count)], n=range(count)),
               "select where 'n % 7 = 0'", "move 0 100", f"add '{box(-50, 100)}'", "save")
    dataset = ogr.Open("a.fgb")
    dataset[0].SetSpatialFilterRect(-100, 50, 9000, 200)
    assert dataset[0].TestCapability(ogr.OLCFastSpatialFilter) and dataset[0].GetExtent()[::3] == (-50, 110)
    assert {row["n"] for row in dataset[0]} == {None, *range(0, count, 7)}


@pytest.mark.parametrize("path", ["a.geojson", "a.fgb", "a.csv"])
def test_any_run_of_edits_saves_and_undos_reads_back(alidade, rng, path):
    def content():
        return [(row["attributes"]["n"], row["attributes"].get("text"), row["attributes"].get("f0"),
                 alidade.do(f"geometry {row['fid']}")["wkt"]) for row in alidade.do("rows")["rows"]]

    alidade.do("open " + write_vector("b.gpkg", [box(10 * n) for n in range(6)], n=range(6), text=["ä"] * 6),
               "export " + path, "open " + path)
    first = content()
    for step in range(120):
        alidade.do(f"select fid {rng.choice(alidade.do('rows')['rows'])['fid']}")
        line = rng.choice([f"move {rng.random()} 0", f"set n {100 + step}", "set text NULL", "undo", "undo", "redo",
                           f"add-field f{step % 2} real", f"set f{step % 2} 0.1", f"set text \"'a, \\\"{step}'\"",
                           "delete" if len(content()) > 3 else "duplicate 1 1", "save", "save"])
        assert alidade.attempt(line)["ok"] or line != "save"
    last = content()
    alidade.do("save", "open " + path)
    assert content() == last
    alidade.do("remove", "history 0", "save", "open " + path)
    assert content() == first


@pytest.mark.parametrize("name", ["a.geojson", "a.fgb"])
def test_links_and_permissions_stay(alidade, name):
    os.mkdir("real")
    os.symlink(write_vector("real/" + name, [box(0)], n=[1]), name)
    os.chmod(name, 0o640)
    alidade.do("open " + name, "select all", "set n 2", "save", "open real/" + name)
    assert alidade.column("n") == [2] and os.path.islink(name) and os.stat(name).st_mode & 0o777 == 0o640
    assert os.listdir("real") == [name]


def test_another_programs_change_is_noticed_and_can_be_loaded(alidade):
    alidade.do("open " + write("a.csv", "n,x,y\n1,0,0\n"), "rename wells", "filter 'n > 0'", "opacity 0.5")
    assert not alidade.do("select all", "set n 5", "save", "layers")["layers"][0]["outdated"]
    write("a.csv", "n,x,y\n0,0,0\n7,1,1\n")
    assert alidade.do("set n 6", "layers")["layers"][0]["outdated"]
    assert "Another program" in alidade.error("save") and "unsaved" in alidade.error("reload")
    layer, = alidade.do("export ours.csv", "reload --discard", "layers")["layers"]
    assert (layer["name"], layer["outdated"], alidade.column("n"),
            alidade.do("select all")["count"]) == ("wells", False, [0, 7], 1)
    os.remove("a.csv")
    assert "not reloaded" in alidade.error("reload") and alidade.column("n") == [0, 7]


def test_a_table_beside_a_shapefile_of_its_name_is_not_changed_by_that_ones_save(alidade):
    alidade.do("open " + write("a.csv", "n\n1\n"), "rename table", "select all", "set n 2")
    alidade.do("open " + write_vector("a.shp", [box(0)], n=[1]), "select all", "set n 3", "save", "layer table", "save")
    assert Path("a.csv").read_text() == "n\n2\n"
