import json
import math
import os
from itertools import combinations

import pytest
from osgeo import gdal, ogr

from support import Alidade, box, canonical, read_shapes, sql, write_vector


def polygon(*rings, extras=""):
    return f"POLYGON {extras}{' ' * bool(extras)}({','.join(f'({ring},' + ring.split(',')[0] + ')' for ring in rings)})"


def line(vertices, extras=""):
    return f"LINESTRING {extras}{' ' * bool(extras)}({vertices})"


def multi(*shapes):
    return f"MULTI{shapes[0].split(' (')[0]} ({','.join(shape[shape.index('('):] for shape in shapes)})"


A, B = box(0), box(10)
HOLED = polygon("0 0,10 0,10 10,0 10", "2 2,2 4,4 4,4 2")
SLOPE = polygon("0 0 0 1,10 0 10 1,10 10 30 5,0 10 20 5", extras="ZM")
SLOPE_B = polygon("10 0 10 7,20 0 20 7,20 10 40 9,10 10 30 9", extras="ZM")
BOW = polygon("0 0,12 12,12 0,0 6")
LOOP = line("0 0,10 0,10 10,0 10,0 0")
ARC = "CIRCULARSTRING (0 0,5 5,10 0)"
DOME = "CURVEPOLYGON (COMPOUNDCURVE (CIRCULARSTRING (0 0,5 5,10 0),(10 0,0 0)))"
BUMP = "reshape 'LINESTRING (9 2,12 2,12 8,9 8)'"
A_BUMPED, B_DENTED = polygon("0 0,10 0,10 2,12 2,12 8,10 8,10 10,0 10"), polygon(
    "10 0,20 0,20 10,10 10,10 8,12 8,12 2,10 2")

# The layer's type, its features, commands of which the last is the edit, and the features then, in the order of fids.
EDITS = [
    ("point", [], "add 'POINT (1 2)'", ["POINT (1 2)"]),
    ("multipolygon", [], f"add '{A}'", [multi(A)]),
    ("polygon", [], f"add '{multi(A)}'", [A]),
    *[("linez", [line("0 0 0,10 0 10", "Z")], f"{command} 'LINESTRING (2 0,2 4,10 4,10 0)'",
       [line("0 0 0,2 0 2,10 0 10", "Z"), line("2 0 2,2 4 4,10 4 8,10 0 10", "Z")]) for command in ("add", "paste")],
    ("linez", [line("0 0 0,10 0 10", "Z")], "option topology off; add 'LINESTRING (2 0,2 4)'",
     [line("0 0 0,10 0 10", "Z"), line("2 0 2,2 4 2", "Z")]),
    ("polygon", [A], f"paste '{box(10, 5)}'",
     [polygon("0 0,10 0,10 5,10 10,0 10"), polygon("10 5,20 5,20 15,10 15,10 10")]),
    ("polygon", [A], f"paste '{box(10, 5)}' --alone", [A, box(10, 5)]),
    ("point", [], "add 'POINT ZM (1 2 3 4)' --lossy", ["POINT (1 2)"]),
    ("geometry", [], f"add '{DOME}'", [DOME]),
    ("polygon", [A], f"add '{box(10, 5)}'",
     [polygon("0 0,10 0,10 5,10 10,0 10"), polygon("10 5,20 5,20 15,10 15,10 10")]),
    ("polygon", [A], f"option topology off; add '{box(10, 5)}'", [A, box(10, 5)]),
    ("polygon", [A], "option fit on; add-rectangle 5 2 15 8",
     [polygon("0 0,10 0,10 2,10 8,10 10,0 10"), polygon("10 2,15 2,15 8,10 8")]),
    ("polygon", [], "add-rectangle 0 0 10 10", [A]),
    ("line", [], "add-rectangle 0 0 4 3 -3 4", [line("0 0,4 3,1 7,-3 4,0 0")]),
    ("line", [line("0 0,5 0")], "continue 'LINESTRING (5 0,5 5)'", [line("0 0,5 0,5 5")]),
    ("linez", [line("0 0 3,5 0 4", "Z")], "continue 'LINESTRING (0 0,0 5)'", [line("0 5 3,0 0 3,5 0 4", "Z")]),
    ("geometry", [ARC], "continue 'LINESTRING (10 0,12 0)'", [f"COMPOUNDCURVE ({ARC},(10 0,12 0))"]),
    ("point", [], "paste '{\"type\": \"Point\", \"coordinates\": [1, 0]}'", ["POINT (111319.4907933 0)"]),
    ("point", [], "paste 'SRID=4326;POINT (1 0)'", ["POINT (111319.4907933 0)"]),

    ("polygon", [A, B], "select fid 1; move-vertex 10 10 11 12",
     [polygon("0 0,10 0,11 12,0 10"), polygon("10 0,20 0,20 10,11 12")]),
    ("polygon", [A_BUMPED, B_DENTED], "select fid 1; move-vertex 12 2 12 8",
     [polygon("0 0,10 0,10 2,12 8,10 8,10 10,0 10"), polygon("10 0,20 0,20 10,10 10,10 8,12 8,10 2")]),
    ("polygonzm", [SLOPE], "select all; move-vertex 0 0 10 0",
     [polygon("10 0 10 1,10 10 30 5,0 10 20 5", extras="ZM")]),
    ("polygonzm", [SLOPE], "select all; move-vertex 0 0 0 10",
     [polygon("0 10 20 5,10 0 10 1,10 10 30 5", extras="ZM")]),
    ("linez", [line("0 0 1,5 0 2,9 0 3", "Z")], "select all; set-vertex 5 0 --x 9", [line("0 0 1,9 0 3", "Z")]),
    ("linez", [line("0 0 1,0 0 2,5 0 3,9 0 4", "Z")], "select all; move-vertex 9 0 5 0",
     [line("0 0 1,0 0 2,5 0 3", "Z")]),
    ("polygon", [A, B], "select fid 1; move-vertices 9 -1 11 11 2 0",
     [polygon("0 0,12 0,12 10,0 10"), polygon("12 0,20 0,20 10,12 10")]),
    ("polygon", [A, B], "select fid 1; move-vertices 9 -1 11 11 -2 0 --alone", [polygon("0 0,8 0,8 10,0 10"), B]),
    ("polygon", [A, B], "select fid 1; insert-vertex 11 5",
     [polygon("0 0,10 0,11 5,10 10,0 10"), polygon("10 0,20 0,20 10,10 10,11 5")]),
    ("polygon", [A, B], "select fid 1; insert-vertex 9 5 --alone", [polygon("0 0,10 0,9 5,10 10,0 10"), B]),
    ("polygonzm", [SLOPE, SLOPE_B], "select fid 1; insert-vertex 11 5",
     [polygon("0 0 0 1,10 0 10 1,11 5 20 3,10 10 30 5,0 10 20 5", extras="ZM"),
      polygon("10 0 10 7,20 0 20 7,20 10 40 9,10 10 30 9,11 5 20 8", extras="ZM")]),
    ("polygon", [A], "select all; delete-vertex 0 0", [polygon("10 0,10 10,0 10")]),
    ("polygon", [A_BUMPED, B_DENTED], "select fid 2; delete-vertices 9 1 13 9", [A, B]),
    ("polygon", [HOLED], "select all; delete-vertices 1 1 5 3", [A]),
    ("multipoint", ["MULTIPOINT ((0 0),(5 5))"], "select all; delete-vertex 5 5", ["MULTIPOINT ((0 0))"]),
    ("linezm", [line("0 0 1 2,5 0 3 4", "ZM"), line("5 0 3 0,9 0 0 1", "ZM")],
     "select fid 1; set-vertex 5 0 --y 1 --z 8 --m 9", [line("0 0 1 2,5 1 8 9", "ZM"), line("5 1 8 0,9 0 0 1", "ZM")]),
    ("geometry", [ARC], "select all; move-vertex 5 5 5 4", ["CIRCULARSTRING (0 0,5 4,10 0)"]),
    ("geometry", [DOME], "select all; insert-vertex 5 -1", [DOME.replace("10 0,0 0", "10 0,5 -1,0 0")]),
    ("geometry", [f"COMPOUNDCURVE ({ARC},(10 0,12 1,14 0))"], "select all; delete-vertex 12 1",
     [f"COMPOUNDCURVE ({ARC},(10 0,14 0))"]),
    ("polygon", [polygon("-1 0,11 0,10 10,0 10")], "select all; square", [polygon("-0.5 0,10.5 0,10.5 10,-0.5 10")]),
    ("polygon", [polygon("0 0,10 0,10.1 5,10 10,0 10"), polygon("10 0,20 0,20.1 5,20 10,10 10,10.1 5")],
     "select fid 1; simplify 1", [A, polygon("10 0,20 0,20.1 5,20 10,10 10")]),
    ("polygon", [polygon("5 0.1,10 0,10 10,0 10,0 0")], "select all; simplify 1", [A]),
    ("linez", [line("0 0 1,5 0.1 2,10 0 3", "Z")], "select all; simplify 1", [line("0 0 1,10 0 3", "Z")]),

    ("polygon", [A], "select all; rotate 90 0 0", [box(0, -10)]),
    ("linez", [line("0 0 1,10 0 2", "Z")], "select all; rotate 90", [line("5 5 1,5 -5 2", "Z")]),
    ("polygon", [A], "select all; scale 2", [box(-5, -5, 20)]),
    ("geometry", [ARC], "select all; scale 2 0 0", ["CIRCULARSTRING (0 0,10 10,20 0)"]),
    ("polygon", [A], "select all; duplicate 10 0", [A, B]),
    ("geometry", [DOME, SLOPE], "select all; duplicate", [DOME, SLOPE] * 2),
    ("polygon", [A, B], "select fid 1; delete", [B]),

    ("polygon", [A, B], "select fid 1; split 'LINESTRING (-1 4,21 4)'",
     [polygon("0 4,10 4,10 10,0 10"), polygon("10 0,20 0,20 10,10 10,10 4"), polygon("0 0,10 0,10 4,0 4")]),
    ("polygonzm", [SLOPE], "split 'LINESTRING (-1 4,5 4,11 4)'",
     [polygon("0 4 8 2.6,5 4 13 2.6,10 4 18 2.6,10 10 30 5,0 10 20 5", extras="ZM"),
      polygon("0 0 0 1,10 0 10 1,10 4 18 2.6,5 4 13 2.6,0 4 8 2.6", extras="ZM")]),
    ("polygon", [A], "split 'LINESTRING (2 2,4 2,4 4,2 4,2 2)'", [HOLED, box(2, 2, 2)]),
    ("multipolygon", [multi(A, box(20))], "split 'LINESTRING (4 -1,4 11)'",
     [multi(box(20), polygon("4 0,10 0,10 10,4 10")), multi(polygon("0 0,4 0,4 10,0 10"))]),
    ("linem", [line("0 0 0,10 0 100", "M")], "split 'LINESTRING (4 -1,4 1)'",
     [line("4 0 40,10 0 100", "M"), line("0 0 0,4 0 40", "M")]),
    ("line", [LOOP], "split 'LINESTRING (4 -1,4 1)'", [line("4 0,10 0,10 10,0 10,0 0,4 0")]),
    ("line", [LOOP], "split 'LINESTRING (4 -1,4 11)'", [line("4 0,10 0,10 10,4 10"), line("4 10,0 10,0 0,4 0")]),
    ("line", [LOOP], "split 'LINESTRING (-1 -0.5,12 6)'", [line("10 5,10 10,0 10,0 0"), line("0 0,10 0,10 5")]),
    ("linem", [line("0 0 0,8 0 8,8 6 14,0 0 24", "M")], "split 'LINESTRING (4 -1,4 1)'",
     [line("4 0 4,8 0 8,8 6 14,0 0 24,0 0 0,4 0 4", "M")]),
    ("polygon", [A, B], "select fid 1; " + BUMP, [A_BUMPED, B_DENTED]),
    ("polygon", [A, B], "select fid 2; " + BUMP, [A_BUMPED, B_DENTED]),
    ("polygon", [A, B], BUMP, [A_BUMPED, B_DENTED]),
    ("polygon", [A, B], "reshape 'LINESTRING (2 -1,2 3,18 3,18 -1)'",
     [polygon("0 0,2 0,2 3,10 3,10 10,0 10"), polygon("10 3,18 3,18 0,20 0,20 10,10 10")]),
    ("polygon", [A, B], f"select fid 1; {BUMP} --alone", [A_BUMPED, B]),
    ("polygon", [HOLED], "reshape 'LINESTRING (3 2.5,6 2.5,6 3.5,3 3.5)'",
     [polygon("0 0,10 0,10 10,0 10", "2 2,2 4,4 4,4 3.5,6 3.5,6 2.5,4 2.5,4 2")]),
    ("polygonzm", [SLOPE, SLOPE_B], "select fid 1; reshape 'LINESTRING (10 0,12 5,10 10)'",
     [polygon("0 0 0 1,10 0 10 1,12 5 20 3,10 10 30 5,0 10 20 5", extras="ZM"),
      polygon("10 0 10 7,20 0 20 7,20 10 40 9,10 10 30 9,12 5 20 8", extras="ZM")]),
    ("linez", [line("0 0 0,10 0 10", "Z"), line("10 0 0,0 0 20", "Z")],
     "select fid 1; reshape 'LINESTRING (8 -1,8 3,2 3,2 -1)'",
     [line("0 0 0,2 0 2,2 3 3.5,8 3 6.5,8 0 8,10 0 10", "Z"), line("10 0 0,8 0 4,8 3 7,2 3 13,2 0 16,0 0 20", "Z")]),
    ("polygon", [A, B], "select all; merge", [polygon("0 0,10 0,20 0,20 10,10 10,0 10")]),
    ("multipolygon", [A, box(20)], "select all; merge", [multi(A, box(20))]),
    ("polygonzm", [SLOPE, SLOPE_B], "select all; merge --keep 2",
     [polygon("0 0 0 1,10 0 10 7,20 0 20 7,20 10 40 9,10 10 30 9,0 10 20 5", extras="ZM")]),
    ("linez", [line("0 0 1,2 0 2", "Z"), line("9 0 3,2 0 2", "Z")], "select all; merge",
     [line("9 0 3,2 0 2,0 0 1", "Z")]),
    ("multipointz", ["POINT Z (0 0 1)", "POINT Z (1 1 2)"], "select all; merge", ["MULTIPOINT Z ((0 0 1),(1 1 2))"]),
    ("polygon", [A], f"cut-hole '{box(2, 2, 2)}'", [HOLED]),
    ("polygonz", [polygon("0 0 7,10 0 7,10 10 7,0 10 7", extras="Z")], f"cut-hole '{box(2, 2, 2)}'",
     [polygon("0 0 7,10 0 7,10 10 7,0 10 7", "2 2 7,2 4 7,4 4 7,4 2 7", extras="Z")]),
    ("geometry", [DOME, box(1, 4.5, 3)], f"cut-hole '{box(1.1, 4.8, 0.1)}'",
     [DOME, polygon("1 4.5,4 4.5,4 7.5,1 7.5", "1.1 4.8,1.1 4.9,1.2 4.9,1.2 4.8")]),
    ("polygon", [HOLED], "fill-hole 3 3", [A]),
    ("multipolygon", [multi(HOLED, box(2.5, 2.5, 1))], "fill-hole 2.1 2.1", [multi(A)]),
    ("multipolygon", [A], f"select all; add-part '{box(20)}'", [multi(A, box(20))]),
    ("multilinez", [line("0 0 1,5 0 2", "Z")], "select all; add-part 'LINESTRING (6 0,9 0)'",
     [multi(line("0 0 1,5 0 2", "Z"), line("6 0 2,9 0 2", "Z"))]),
    ("multipolygon", [multi(A, box(20))], "select all; delete-part 5 5", [multi(box(20))]),
    ("multipolygon", [multi(box(20, 0, 5), A)], "select all; explode", [multi(A), multi(box(20, 0, 5))]),
    ("multicurve", [f"MULTICURVE ({ARC},(0 0,0 -50))"], "select all; explode",
     ["MULTICURVE ((0 0,0 -50))", f"MULTICURVE ({ARC})"]),
    ("geometry", [line("0 0 1,5 0 2", "M"), f"COMPOUNDCURVE ({ARC},(10 0,12 0))"], "select all; reverse",
     [line("5 0 2,0 0 1", "M"), "COMPOUNDCURVE ((12 0,10 0),CIRCULARSTRING (10 0,5 5,0 0))"]),
    ("polygon", [A], "select all; grow -2", [box(2, 2, 6)]),
    ("polygon", [BOW, box(20)], "repair", [polygon("4 4,12 12,12 0"), box(20), polygon("0 0,0 6,4 4")]),
]


def prepare(editor, kind, shapes, script):
    editor.fill("things " + kind, *shapes)
    *before, edit = script.replace("; ", "\n").splitlines()
    editor.do("layers", *before)
    return edit, editor.state()


@pytest.mark.parametrize("kind, shapes, script, expected", EDITS, ids=[case[2] for case in EDITS])
def test_an_edit_is_exact_and_one_step(editor, kind, shapes, script, expected):
    edit, before = prepare(editor, kind, shapes, script)
    assert "warnings" not in editor.do(edit)
    after = editor.state()
    assert list(map(canonical, after[1].values())) == list(map(canonical, expected))
    assert editor.do("undo") and editor.state() == before
    assert editor.do("redo") and editor.state() == after


REFUSALS = [
    ("polygon", [], "add 'POINT (1 2)'", "only polygons"),
    ("polygon", [], f"add '{multi(A, box(20))}'", "2 parts"),
    ("polygon", [], "add 'POLYGON ((0 0,1 0,1 1,0 1))'", "ring"),
    ("polygon", [], "add 'POLYGON EMPTY'", "empty"),
    ("line", [], "add 'LINESTRING (1 1,1 1)'", "two different"),
    ("line", [], "add 'LINESTRING (1 1,'", "WKT"),
    ("point", [], "add 'POINT Z (1 2 3)'", "heights"),
    ("pointz", [], "add 'POINT M (1 2 3)'", "measures"),
    ("polygon", [A], "option fit on; add-rectangle 2 2 4 4", "cover all"),
    ("polygon", [], "add-rectangle 0 0 5 0", "three corners"),
    ("polygon", [], "add-rectangle 1 1 1 1 5 5", "three corners"),
    ("polygon", [], "add-rectangle 0 0 5 5 1", "missing"),
    ("polygon", [], "add-circle 0 0 0", "three corners"),
    ("point", [], "add-circle 0 0 1", "only points"),
    ("line", [line("0 0,5 0")], "continue 'LINESTRING (3 0,5 5)'", "No line ends"),
    ("line", [line("0 0,5 0")], "continue 'LINESTRING Z (5 0 1,5 5 1)'", "heights"),
    ("point", [], "paste 'MULTIPOINT (0 0,1 1)'", "2 parts"),
    ("point", [], "paste '{\"type\": '", "GeoJSON"),
    ("point", [], "paste '{\"type\": \"Feature\", \"properties\": {\"n\": \"many\"}, \"geometry\": null}'", "many"),
    ("polygon", [A], "select all; move-vertices 3 3 4 4 1 1", "no vertex"),
    ("polygon", [A], "select all; delete-vertices -1 -1 11 1", "too few"),
    ("polygon", [A, polygon("10 0,20 0,10 10")], "select fid 1; delete-vertex 10 10", "Feature 2"),
    ("polygon", [A, polygon("10 0,20 0,10 10")], "select fid 1; move-vertex 10 10 10 0", "Feature 2 would be left"),
    ("line", [line("0 0,5 0")], "select all; move-vertex 5 0 0 0", "too few"),
    ("geometry", ["TRIANGLE ((0 0,9 0,0 9,0 0))"], "select all; insert-vertex 5 -1", "fourth corner"),
    ("geometry", [A, "TIN (((10 0,20 0,10 10,10 0)))"], "select fid 1; insert-vertex 9 5", "In feature 2"),
    ("polygon", [A], "select all; set-vertex 0 0 --z 1", "no Z"),
    ("polygon", [A], "select all; scale 0", "more than 0"),
    ("polygon", [A], "select all; scale 1e308", "outside"),
    ("polygon", [A], "select all; rotate 5 1", "missing"),
    ("polygon", [A], "select all; simplify 0", "more than 0"),
    ("polygon", [A], "select all; grow -6", "Nothing would be left"),
    ("line", [line("0 0,5 0")], "select all; grow 1", "only lines"),
    ("polygon", [A], "split 'LINESTRING (-1 5,5 5)'", "cuts through no"),
    ("polygon", [A], "split 'LINESTRING (0 0,10 0)'", "cuts through no"),
    ("polygon", [A], "split 'POINT (5 5)'", "takes a line"),
    ("polygon", [box(-20), BOW], "split 'LINESTRING (-30 3,30 3)'", "repaired"),
    ("polygon", [A], "reshape 'LINESTRING (-1 5,5 5)'", "twice"),
    ("polygon", [A, box(10, 4, 1)], "select fid 1; " + BUMP, "Nothing would be left of feature 2"),
    ("polygon", [A, box(20)], "select all; merge", "2 parts"),
    ("polygon", [A, B], "select fid 1; merge", "two features"),
    ("polygon", [A, B, box(20)], "select fid 1 2; merge --keep 3", "one of those selected"),
    ("polygon", [A], f"cut-hole '{box(-1, -1, 12)}'", "Nothing would be left"),
    ("polygon", [A], f"cut-hole '{box(20)}'", "no polygon"),
    ("polygon", [A], "fill-hole 5 5", "no hole"),
    ("polygon", [A], f"select all; add-part '{box(20)}'", "single part"),
    ("multipolygon", [A], "select all; delete-part 5 5", "more than one part"),
    ("multipolygon", [A], "select all; explode", "more than one part"),
    ("polygon", [A], "revert 9", "9"),
    *[("polygon", [A], edit, "elect") for edit in ("delete", "duplicate", "rotate 5", "reverse", "square", "merge",
                                                   "insert-vertex 0 5", "simplify 1", "grow 1", "copy", "measure")],
    *[("polygon", [A], "select all; lock on; " + edit, "locked") for edit in ("delete", f"add '{B}'", "undo")],
]


@pytest.mark.parametrize("kind, shapes, script, cause", REFUSALS, ids=[case[2] for case in REFUSALS])
def test_a_refusal_says_why_and_changes_nothing(editor, kind, shapes, script, cause):
    edit, before = prepare(editor, kind, shapes, script)
    history = editor.do("history")
    assert cause in editor.error(edit)
    assert (editor.state(), editor.do("history")) == (before, history)


@pytest.mark.parametrize("script", [
    "split 'LINESTRING (4 -1,4 9)'", "reshape 'LINESTRING (-1 3,11 3)'", "select all; merge", "select fid 1; grow 1",
    f"cut-hole '{box(4, 1, 1)}'", "select fid 1; insert-vertex 2 4.1", "select fid 1; delete-vertex 5 5",
    "select fid 1; simplify 0.5",
])
def test_arcs_are_straightened_only_when_that_is_meant(editor, script):
    dome = "CURVEPOLYGON Z (COMPOUNDCURVE Z (CIRCULARSTRING Z (0 0 7,5 5 7,10 0 7),(10 0 7,0 0 7)))"
    edit, before = prepare(editor, "curvepolygonz", [dome, polygon("0 0 7,5 -5 7,10 0 7", extras="Z")], script)
    assert "Arcs" in editor.error(edit) and editor.state() == before
    shape = ogr.CreateGeometryFromWkt(editor.do(edit + " --lossy", "geometry 1")["wkt"])
    assert not shape.HasCurveGeometry(True) and shape.GetEnvelope3D()[4:] == (7, 7)


@pytest.mark.parametrize("edit", ["move 0 0", "rotate 0", "scale 1", "square", "simplify 1", "repair", "grow 0",
                                  "set-vertex 0 0 --x 0", "insert-vertex 0 0"])
def test_an_edit_that_changes_nothing_is_no_step(editor, edit):
    editor.fill("things polygon", A)
    before = editor.do("select all", "history"), editor.shapes()
    assert (editor.do(edit, "history"), editor.shapes()) == before


@pytest.mark.parametrize("crs, x, y", [("EPSG:32617", 500000, 4000000), ("EPSG:4326", 10, 60)])
def test_a_circle_is_round_on_the_ground(editor, crs, x, y):
    editor.fill(f"things polygon --crs {crs}")
    found = editor.do(f"add-circle {x} {y} 100", "measure")
    assert (found["length"], found["area"]) == pytest.approx((200 * math.pi, 1e4 * math.pi), rel=2e-3)


@pytest.mark.parametrize("command", ["add", "paste"])
def test_a_height_that_nothing_gives_is_said_to_be_zero(editor, command):
    editor.fill("things pointz", "POINT Z (5 5 9)")
    assert editor.do(f"{command} 'POINT (1 2)'")["warnings"] == ["Missing heights (Z) were set to 0."]
    assert editor.shapes()[2] == "POINT Z (1 2 0)"


def test_lengths_and_areas_are_on_the_ellipsoid(editor):
    editor.fill("things polygon --crs EPSG:4326")
    assert editor.do("measure 'LINESTRING (0 0,1 0)'")["length"] == pytest.approx(111319.49079)
    assert editor.do(f"measure '{box(0, 0, 1)}'")["area"] == pytest.approx(12308778361.47)


def test_attributes_follow_splits_and_merges(editor):
    editor.fill("things polygon", A, B)
    assert editor.do("split 'LINESTRING (-1 4,21 4)'")["added"] == [3, 4] and editor.column("n") == [1, 2, 1, 2]
    assert editor.do("select fid 1 4 3", "merge --keep 4")["fid"] == 4 and editor.column("n") == [2, 2]
    assert editor.do("undo", "undo", "split 'LINESTRING (4 -1,4 11)'")["added"] == [5]


def test_undoing_a_new_layer_goes_back_to_the_one_it_came_from(editor):
    editor.fill("lower polygon", A)
    editor.fill("upper polygon", B)
    editor.do("layer lower", "buffer 1", "undo")
    assert editor.shapes() == {1: A}


def test_other_layers_follow_on_request(editor):
    editor.fill("locked polygon", B)
    editor.do("lock on")
    editor.fill("fence line", line("10 0,10 10"))
    editor.fill("zones polygon", A, B)
    editor.fill("things polygon", A, B)

    def read():
        return [list(map(canonical, editor.do("layer " + name) and editor.shapes().values()))
                for name in ("locked", "fence", "zones", "things")]

    alone = [[B], [line("10 0,10 10")], [A, B], [A_BUMPED, B_DENTED]]
    assert editor.do("select fid 1", BUMP) and read() == alone
    editor.do("undo", "option across-layers on", BUMP)
    assert read() == [[B], [line("10 0,10 2,12 2,12 8,10 8,10 10")], [A_BUMPED, B_DENTED], [A_BUMPED, B_DENTED]]
    assert editor.do("undo") and read() == alone[:3] + [[A, B]]
    editor.do("move-vertex 10 10 11 11")
    assert ["11 11" in shape for shapes in read() for shape in shapes] == [False] + [True] * 5


@pytest.mark.parametrize("shapes, expected", [
    ([line("0 0 1,5 0 2", "Z")], []), ([A, SLOPE], ["measures"]), ([DOME, A], ["arcs"]),
    ([ARC, SLOPE], ["measures", "arcs"]),
])
def test_a_copy_as_geojson_says_what_it_lacks(editor, shapes, expected):
    editor.fill("things geometry", *shapes)
    assert "warnings" not in editor.do("select all", "copy --as wkt")
    said = " ".join(editor.do("copy --as geojson").get("warnings", []))
    assert [word for word in ("measures", "arcs") if word in said] == expected


def test_copies_cross_layers_and_systems(editor):
    editor.fill("source pointz name:text=é --crs EPSG:4326", "POINT Z (1 0 5)")
    assert editor.do("select all", "copy --as wkt")["text"] == "POINT Z (1 0 5)"
    text = editor.do("copy --as geojson")["text"]
    assert json.loads(text)["features"] == [{"type": "Feature", "properties": {"name": "é", "n": 1},
                                             "geometry": {"type": "Point", "coordinates": [1, 0, 5]}}]
    editor.fill("goal multipointz other:real=2.5")
    for edit in "paste", f"paste '{text}'":
        assert "name" in editor.do(edit)["warnings"][0]
    assert list(map(canonical, editor.shapes().values())) == ["MULTIPOINT Z ((111319.4907933 0 5))"] * 2
    assert editor.column("n") == [1, 1] and editor.column("other") == [2.5, 2.5]
    editor.fill("flat point")
    assert "heights" in editor.error("paste") and editor.do("paste --lossy")["added"] == [1]


@pytest.mark.parametrize("shapes, expected", [
    ([A, B, polygon("0 10,20 10,20 20,0 20", "2 12,2 14,4 14,4 12")], []),
    ([BOW], [("invalid", [1], 0)]),
    ([polygon("0 0,10 0,10 10,0 10,0 0,-5 -5"), polygon("10 0,20 0,20 20,0 20,0 10,10 10"),
      polygon("0 0,0 20,-10 20,-10 -10,20 -10,20 0,10 0")], [("invalid", [1], 0)]),
    ([A, box(8)], [("overlap", [1, 2], 20)]),
    ([A, B_DENTED], [("gap", [], 12)]),
    ([A, B_DENTED, box(10.5, 4, 1)], [("gap", [], 11)]),
    ([box(10), box(20, 10), box(10, 20), box(0, 10)], [("gap", [], 100)]),
])
def test_a_check_finds_what_is_wrong(editor, shapes, expected):
    editor.fill("things polygon", *shapes)
    assert [(problem["kind"], problem["fids"], area_of(problem.get("wkt", "POLYGON EMPTY")))
            for problem in editor.do("check")["problems"]] == expected


def test_simplifying_keeps_the_corners_of_outlines_that_cross(editor):
    editor.fill("things polygon", polygon("0 0,5 0.1,10 0,10 10,0 10"), box(9.5, 9.5))
    editor.do("select all", "simplify 1")
    assert [area_of(editor.do(f"geometry {fid}")["wkt"]) for fid in (1, 2)] == [100, 100]


def area_of(wkt):
    return ogr.CreateGeometryFromWkt(wkt).GetArea()


@pytest.mark.parametrize("setup, pixel, expected", [
    ([], "12 88", ("vertex", 10, 10)), ([], "48 87", ("midpoint", 50, 10)), ([], "28 91", ("intersection", 30, 10)),
    ([], "70 85", ("segment", 70.5, 10)), ([], "70 70", ("none", 70.5, 29.5)),
    (["option snap-tolerance 25"], "12 70", ("vertex", 10, 10)),
    (["option snapping off"], "12 88", ("none", 12.5, 11.5)),
    (["option snap-vertices off"], "12 88", ("segment", 12.5, 10)),
    (["option snap-midpoints off"], "48 87", ("segment", 48.5, 10)),
    (["option snap-intersections off"], "26 90", ("segment", 26.5, 10)),
    (["option snap-segments off"], "70 85", ("none", 70.5, 14.5)),
    (["snap-target off"], "26 90", ("segment", 30, 9.5)), (["hide"], "26 90", ("segment", 30, 9.5)),
    (["lock on"], "12 88", ("vertex", 10, 10)), (["select all", "delete"], "12 88", ("none", 12.5, 11.5)),
])
def test_what_a_vertex_snaps_to(editor, setup, pixel, expected):
    editor.fill("below line", line("30 -20,30 90"))
    editor.fill("above line", line("10 10,90 10"))
    found = editor.do("view 0 0 100 100", *setup, "snap " + pixel)
    assert (found["kind"], found["x"], found["y"]) == pytest.approx(expected)


def test_a_trace_takes_the_shortest_way(editor):
    editor.fill("things polygon", box(10, 10, 40), box(50, 10, 40), box(10, 80, 5))
    assert canonical(editor.do("view 0 0 100 100", "trace 10 50 90 50")["wkt"]) == line("10 50,50 50,90 50")
    assert canonical(editor.do("trace 10 30 30 10")["wkt"]) == line("10 30,10 10,30 10")
    assert "No lines" in editor.error("trace 10 10 10 80")


def test_changes_are_listed_and_reverted_one_by_one(alidade):
    alidade.do("open " + write_vector("a.gpkg", [A, B, box(30)], n=[1, 2, 3]))
    before = alidade.state()
    alidade.do("select fid 1", "move 0 5", "set n 9", "select fid 2", "delete", f"add '{box(50)}'")
    edited = alidade.state()
    assert alidade.do("changes") == {"ok": True, "added": [4], "changed": [1], "deleted": [2]}
    assert "no unsaved" in alidade.error("revert 3")
    assert not alidade.do("revert 2", "revert 1", "revert 4", "layers")["layers"][0]["unsaved"]
    assert alidade.state() == before
    steps = alidade.do("history 4")["steps"]
    assert alidade.state() == edited and [step["label"] for step in steps[2:5]] == ["Delete", "Add Feature", "Revert"]
    assert alidade.do("history 0")["done"] == 0 and alidade.state() == before and alidade.error("history 8")


def test_added_and_deleted_features_are_saved_and_can_be_undone_after(alidade):
    alidade.do("open " + write_vector("a.gpkg", [A, B, box(30)], n=[1, 2, 3]))
    alidade.do("select fid 3", "delete", f"add '{box(50)}'", "set n 4", "select fid 2", "duplicate 0 20", "save")
    saved = [(1, 1), (2, 2), (4, 4), (5, 2)], [A, B, box(50), box(10, 20)]
    for done, expected in (4, saved), (0, ([(1, 1), (2, 2), (3, 3)], [A, B, box(30)])), (4, saved):
        alidade.do(f"history {done}", "save")
        assert (sql("a.gpkg", "SELECT fid, n FROM things"), read_shapes("a.gpkg")) == expected
        assert sql("a.gpkg", "SELECT id FROM rtree_things_geom ORDER BY id") == [row[:1] for row in expected[0]]
        assert sql("a.gpkg", "SELECT feature_count FROM gpkg_ogr_contents")[0][0] in (None, len(expected[0]))


def test_rows_that_another_program_adds_meanwhile_stay(alidade):
    alidade.do("open " + write_vector("a.gpkg", [A], n=[1]), f"add '{B}'", "set n 2", f"add '{box(30)}'", "set n 3")
    sql("a.gpkg", "INSERT INTO things (n) VALUES (77)")
    alidade.do("save", f"add '{box(50)}'", "set n 4", "save")
    assert sql("a.gpkg", "SELECT fid, n FROM things") == [(1, 1), (2, 77), (3, 3), (4, 2), (5, 4)]
    assert alidade.do("geometry 4")["wkt"] == B
    alidade.do("history 0", "save")
    assert sql("a.gpkg", "SELECT fid, n FROM things") == [(1, 1), (2, 77)]


def test_a_row_that_another_program_changed_is_not_deleted(alidade):
    alidade.do("open " + write_vector("a.gpkg", [A], n=[1]), "select all", "delete")
    sql("a.gpkg", "UPDATE things SET n = 2")
    assert "Another program" in alidade.error("save") and read_shapes("a.gpkg") == [A]


def test_new_features_keep_the_rules_of_the_table(alidade):
    dataset = ogr.GetDriverByName("GPKG").CreateDataSource("a.gpkg")
    layer = dataset.CreateLayer("things", None, ogr.wkbPolygon)
    fields = [ogr.FieldDefn(name) for name in ("kind", "owner", "code")]
    fields[0].SetDefault("'it''s new'")
    fields[1].SetNullable(False)
    fields[2].SetUnique(True)
    layer.CreateFields(fields)
    dataset = None
    alidade.do("open a.gpkg", f"add '{A}'")
    assert "owner" in alidade.error("save") and read_shapes("a.gpkg") == []
    alidade.do("set owner \"'Ann'\"", "set code \"'x'\"", "option last-values on", f"add '{B}'")
    alidade.do("select fid 1", "split 'LINESTRING (4 -1,4 11)'", "save")
    assert sql("a.gpkg", "SELECT kind, owner, code FROM things") == [("it's new", "Ann", c) for c in ("x", None, None)]
    alidade.do(f"add '{box(30)}'", "set code \"'x'\"")
    assert "UNIQUE" in alidade.error("save") and len(read_shapes("a.gpkg")) == 3


EAST, NORTH, SIDE, CELLS = 512345.678, 4123456.789, 1000, 4


def write_coverage(rng):
    """Crooked cells in a square frame. Returns the frame."""
    def jitter(index):
        return SIDE / CELLS * (index / 2 + (rng.uniform(-0.12, 0.12) if 0 < index < 2 * CELLS else 0))

    nodes = {(i, j): f"{EAST + jitter(i)} {NORTH + jitter(j)}" for i in range(2 * CELLS + 1)
             for j in range(2 * CELLS + 1)}
    around = (0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)
    write_vector("a.gpkg", [polygon(",".join(nodes[2 * i + a, 2 * j + b] for a, b in around))
                            for i in range(CELLS) for j in range(CELLS)], epsg=32617, n=range(CELLS ** 2))
    return ogr.CreateGeometryFromWkt(box(EAST, NORTH, SIDE))


def list_rings(shape):
    return [shape.GetPoints()] if shape.GetPointCount() else [ring for part in shape for ring in list_rings(part)]


def choose_edit(rng, shapes):
    """Commands that leave the ground covered as it was."""
    fid = rng.choice(list(shapes))
    ring = list_rings(shapes[fid])[0]
    index = rng.randrange(len(ring) - 1)
    (x, y), (x2, y2) = ring[index:index + 2]
    share = rng.uniform(0.2, 0.8)
    on = x + (x2 - x) * share, y + (y2 - y) * share

    def near(reach, centre=on):
        return " ".join(str(n + rng.uniform(-reach, reach)) for n in centre)

    def blade(reach):
        turn = rng.uniform(0, 2 * math.pi)
        return "'LINESTRING (" + ",".join(near(reach / 5, (on[0] + reach * math.cos(turn + 2.1 * step),
                                                           on[1] + reach * math.sin(turn + 2.1 * step)))
                                          for step in range(3)) + ")'"

    select = f"select fid {fid}"
    corner = "{} {}".format(*rng.choice(ring))
    edits = [[select, "split " + blade(500)], ["select none", "split " + blade(300)],
             [select, f"split 'LINESTRING ({near(0)},{corner})'"], [select, "insert-vertex " + near(0)],
             [select, "delete", "option fit on", f"add '{box(EAST, NORTH, SIDE)}'"]]
    edits += [[f"{select} {other}", "merge"] for other in shapes
              if other != fid and len(set(ring) & set(list_rings(shapes[other])[0])) > 1][:1]
    if max(abs(n - start - SIDE / 2) for n, start in zip((x, y) + on, (EAST, NORTH) * 2)) < SIDE / 2 - 80:
        edits += [[select, "reshape " + blade(60)], ["select none", "reshape " + blade(60)],
                  [select, f"reshape 'LINESTRING ({near(0)},{near(20)},{x} {y})'"],
                  [select, f"move-vertex {x} {y} {near(1e-3, (x, y))}"]] * 2
    return rng.choice(edits)


def measure_rim(wkts):
    rings = [ring for wkt in wkts for ring in list_rings(ogr.CreateGeometryFromWkt(wkt))]
    return sum(math.dist(a, b) for ring in rings for a, b in zip(ring, ring[1:]) for axis in (0, 1)
               if abs(a[axis] + b[axis] - 2 * (EAST, NORTH)[axis] - SIDE) > SIDE - 1e-6)


def check_coverage(shapes, frame):
    assert all(shape.IsValid() for shape in shapes.values())
    assert sum(shape.GetArea() for shape in shapes.values()) == pytest.approx(frame.GetArea(), abs=1e-3)
    # Identical borders: every edge inside the frame is there twice, bit for bit.
    unpaired = set()
    for ring in (ring for shape in shapes.values() for ring in list_rings(shape)):
        for edge in zip(ring, ring[1:]):
            unpaired ^= {frozenset(edge)}
    assert sum(math.dist(*edge) for edge in unpaired) == pytest.approx(4 * SIDE, abs=1e-6)
    assert not any(a.Overlaps(b) for a, b in combinations(shapes.values(), 2))


def observe(program, places):
    program.do(f"view {EAST} {NORTH} {EAST + SIDE} {NORTH + SIDE}", "select none", "style ramp n", "frame seen.png")
    seen = [gdal.Open("seen.png").ReadRaster(), program.state()]
    for x, y in places:
        east, north = EAST + 10 * x, NORTH + 10 * y
        seen += [program.do(f"pick {x} {y}"), program.do(f"snap {x} {y}"),
                 program.do(f"select rect {east} {north} {east + 90} {north + 90}", "rows --selected")]
    return seen


@pytest.mark.parametrize("run", range(int(os.environ.get("ALIDADE_RUNS", 3))))
def test_a_coverage_stays_one_through_any_edits(alidade, rng, run):
    rng.seed(rng.random() + run)
    frame = write_coverage(rng)
    alidade.do("open a.gpkg", "frame")
    states = {0: alidade.state()}
    shapes = {fid: ogr.CreateGeometryFromWkt(wkt) for fid, wkt in states[0][1].items()}
    for _ in range(25):
        *before, edit = choose_edit(rng, shapes)
        print(*before, edit, sep="\n")
        alidade.do(*before)
        reply = alidade.attempt(edit)
        assert reply["ok"] or any(cause in reply["error"] for cause in ("twice", "cuts through no", "Nothing would"))
        if edit.startswith("reshape") and measure_rim(alidade.shapes().values()) < 4 * SIDE - 1e-6:
            alidade.do("undo")  # It has cut a piece off the frame, as it may.
        state = alidade.state()
        assert states.setdefault(alidade.do("history")["done"], state) == state
        shapes = {fid: ogr.CreateGeometryFromWkt(wkt) for fid, wkt in state[1].items()}
        check_coverage(shapes, frame)
    assert alidade.do("check")["problems"] == []
    for done in rng.sample(list(states), 5) + [0, max(states)]:
        assert alidade.do(f"history {done}") and alidade.state() == states[done]
    alidade.do("save")
    places = [(rng.randrange(100), rng.randrange(100)) for _ in range(20)]
    fresh = Alidade()
    fresh.do("size 100 100", "open a.gpkg")
    expected = observe(fresh, places)
    assert fresh.finish() == 0 and observe(alidade, places) == expected
