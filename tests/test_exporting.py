import csv
import os
import zipfile
from pathlib import Path

import pytest
from osgeo import ogr

from support import box, read_shapes, reference, sql, write_vector

ENDINGS = ["gpkg", "shp", "geojson", "fgb", "csv", "xlsx", "kml", "gpx", "gml", "dxf", "gdb"]
VALUES = {"label": "Ærø 東 <&> \"1\", b", "n": -7, "wide": 2**62 + 1, "real": 0.1 + 0.2, "tiny": 1.25e-20, "yes": True,
          "day": "2024-02-29", "at": "2024-02-29T01:02:03.456+05:30"}
TYPES = "label:text n:integer wide:integer real:real tiny:real yes:boolean day:date at:datetime"


def fill(program, shape="POINT (7.123456789012345 51.1)", kind="point"):
    program.do(f"new things {kind} {TYPES} --crs EPSG:4326", f"add '{shape}'")
    for name, value in VALUES.items():
        program.do(f"set {name} \"'" + str(value).replace('"', '\\"') + "'\"")
    program.do(f"add '{shape}'")


def open_filled(program, path):
    program.do("layer " + next(layer["name"] for layer in program.do("open " + path)["layers"] if layer["count"]))


@pytest.mark.parametrize("ending", [ending for ending in ENDINGS if ending != "dxf"])
def test_every_value_comes_back_or_was_said_to_change(alidade, ending):
    fill(alidade)
    said = alidade.do(f"export b.{ending}").get("warnings", [])
    open_filled(alidade, f"b.{ending}")
    filled, empty = sorted((row["attributes"] for row in alidade.do("rows")["rows"]),
                           key=lambda row: not row.get("day", row.get("ogr_day")))
    for name, value in VALUES.items():
        found = filled.get(name, filled.get("ogr_" + name))
        notes = " ".join(note for note in said if name in note.replace(",", " ").rstrip(".").split())
        if "become text" in notes:
            # GDAL guesses a type for each of GPX's extensions as it reads them.
            assert (f">{value}<".lower() in Path("b.gpx").read_text().lower() if ending == "gpx"
                    else str(found) == str(value))
        elif "rounded" in notes:
            assert found == pytest.approx(value, rel=1e-14)
        else:
            assert found == value and (type(found) is type(value) or "1 and 0" in notes), name
        assert empty.get(name) is None
    x, y = map(float, list(alidade.shapes().values())[0].split("(")[1][:-1].split()[:2])
    assert (x, y) == (7.123456789012345, 51.1) or ("rounded" in " ".join(said) and abs(x - 7.123456789012345) < 1e-8)


@pytest.mark.parametrize("ending, lost", [
    ("gpkg", []), ("fgb", []), ("csv", []), ("xlsx", []), ("shp", ["Arcs"]), ("gdb", ["Arcs"]), ("gml", ["(M)"]),
    ("geojson", ["(M)", "Arcs"]), ("kml", ["(M)", "Arcs"]), ("gpx", ["(M)", "Arcs"]),
    ("dxf", ["(M)", "Arcs", "dropped: label"])])
def test_a_loss_is_said_first(alidade, ending, lost):
    arc = "COMPOUNDCURVE ZM (CIRCULARSTRING ZM (0 0 1 2,1 1 1 2,2 0 1 2))"
    fill(alidade, arc, "compoundcurvezm")
    if lost:
        error = alidade.error(f"export b.{ending}")
        assert [word for word in ["(Z)", "(M)", "Arcs", "dropped: label"] if word in error] == lost
        assert not [name for name in os.listdir() if "b." in name]
    alidade.do(f"export b.{ending} --lossy")
    open_filled(alidade, f"b.{ending}")
    shape = list(alidade.shapes().values())[0]
    assert "<ele>1" in Path("b.gpx").read_text() if ending == "gpx" else " Z" in shape
    assert ("ZM" in shape) != ("(M)" in lost) and ("CIRCULAR" in shape) != ("Arcs" in lost)


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_selection_goes_into_another_system(alidade, ending):
    alidade.do("open " + write_vector("a.gpkg", ["POINT (0 0)", "POINT (111319.49079327357 0)", None], n=range(3)))
    assert "selected" in alidade.error(f"export b.{ending} --selected")
    alidade.do("select fid 2", f"export b.{ending} --selected --crs EPSG:4326 --lossy")
    open_filled(alidade, f"b.{ending}")
    shape, = alidade.shapes().values()
    assert [float(n) for n in shape.split("(")[1][:-1].split()[:2]] == pytest.approx([1, 0], abs=1e-8)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_feature_without_geometry_stays_or_is_counted(alidade, ending):
    alidade.do("open " + write_vector("a.gpkg", ["LINESTRING (0 0,1 1)", None], n=[1, 2]))
    said = " ".join(alidade.do(f"export b.{ending} --lossy").get("warnings", []))
    open_filled(alidade, f"b.{ending}")
    assert alidade.do("rows")["total"] == 2 - ("1 feature without geometry" in said)


@pytest.mark.parametrize("ending, cause",
                         [("shp", "one kind"), ("gdb", "one kind"), ("gpx", "one kind"), ("txt", ".gpkg")])
def test_what_a_format_cannot_take_is_refused(alidade, ending, cause):
    alidade.do("open " + write_vector("a.gpkg", ["POINT (0 0)", box(0)], n=[1, 2]))
    assert cause in alidade.error(f"export b.{ending} --lossy")


def test_a_shapefile_gets_short_names_of_their_own_and_says_what_it_cuts(alidade):
    alidade.do("open " + write_vector("a.gpkg", [box(0)], population_2020=[1], population_2021=[2],
                                      größenmaßstab=["ä" * 200]))
    assert "cut in: größenmaßstab" in alidade.error("export b.shp")
    assert "population_2021 → populati_1" in " ".join(alidade.do("export b.shp --lossy")["warnings"])
    assert alidade.do("open b.shp", "rows")["rows"][0]["attributes"] == {"population": 1, "populati_1": 2,
                                                                         "größenma": "ä" * 127}


def test_text_does_not_become_a_formula(alidade):
    texts = ["=1+1", "+a", "-1+1", "@a", "\t=a", "a;=b", "-5"]
    alidade.do("open " + write_vector("a.gpkg", ["POINT (-1 2)"] * 7, **{"=name": texts}), "export b.csv",
               "export b.xlsx")
    rows = list(csv.reader(Path("b.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "'+a", "'-1+1", "'@a", "'\t=a", "a;=b", "-5"]
    assert rows[1][1:] == ["-1", "2"] and '"a;=b"' in Path("b.csv").read_text()
    workbook = zipfile.ZipFile("b.xlsx")
    assert b"<f" not in workbook.read("xl/worksheets/sheet1.xml") and b">=1+1<" in workbook.read("xl/sharedStrings.xml")


def test_nothing_is_replaced_unasked(alidade):
    alidade.do("open " + write_vector("a.gpkg", [box(0)], n=[1]), "export b.shp", "export b.gdb")
    Path("b.qix").touch()
    Path("c.dbf").write_text("mine")
    assert "--replace" in alidade.error("export b.shp") and "c.dbf" in alidade.error("export c.shp")
    assert "folder" in alidade.error("export b.gdb --replace") and "open" in alidade.error("export a.gpkg --replace")
    alidade.do("new plain polygon", f"add '{box(5)}'", "export b.shp --replace")
    assert Path("c.dbf").read_text() == "mine" and not os.path.exists("b.qix") and len(read_shapes("b.shp", "b")) == 1


def test_a_geopackage_gains_a_layer_and_keeps_its_others(alidade):
    alidade.do("open " + write_vector("a.gpkg", [box(0)], n=[1]), "select all", "set n 2")
    alidade.do("new wells point --file a.gpkg", "add 'POINT (1 2)'", "save", "remove", "new WELLS line")
    assert not any(layer["outdated"] for layer in alidade.do("layers")["layers"])
    assert "--replace" in alidade.error("save a.gpkg") and read_shapes("a.gpkg", "wells") == ["POINT (1 2)"]
    alidade.do("add 'LINESTRING (0 0,1 1)'", "save a.gpkg --replace", "layer things", "save")
    dataset = ogr.Open("a.gpkg")
    assert [layer.GetName() for layer in dataset] == ["things", "WELLS"] and sql("a.gpkg",
                                                                                 "SELECT n FROM things") == [(2,)]
    assert sql("a.gpkg", "SELECT count(*) FROM rtree_WELLS_geom") == [(1,)]


def test_a_layer_of_any_format_goes_on_in_a_geopackage(alidade):
    alidade.do("open " + write_vector("a.shp", [box(0), box(20)], n=[1, 2]), "select fid 1", "delete")
    assert "GeoPackage" in alidade.error("add-field population_density real")
    alidade.do("save b.gpkg", "undo", "add-field population_density real", "select all", "merge", "save", "reload")
    assert len(read_shapes("a.shp", "a")) == 2 and list(alidade.shapes().values())[0].startswith("MULTIPOLYGON")


def export(program, arguments):
    return " ".join(program.do("export " + arguments).get("warnings", []))


def test_a_waypoint_has_its_height(alidade):
    alidade.do("open " + write_vector("a.gpkg", ["POINT Z (1 2 3.5)", "POINT (3 4)"], epsg=4326, ele=[7, 8]))
    assert "ele → ele_" in export(alidade, "b.gpx")
    dataset = ogr.Open("b.gpx")
    assert [(row["ele"], row["ogr_ele_"]) for row in dataset.GetLayer("waypoints")] == [(3.5, 7), (None, 8)]


@pytest.mark.parametrize("moment", ["2024-02-29T01:02:03.456+05:30", "2024-02-29T01:02:03Z", "2024-02-29T01:02:03"])
@pytest.mark.parametrize("kind, height", [("real", "12.5"), ("integer", "12")])
def test_fields_go_to_the_elements_of_a_waypoint(alidade, moment, kind, height):
    alidade.do(f"new things point ele:{kind} time:datetime --crs EPSG:4326", "add 'POINT (1 2)'", f"set ele {height}",
               f"set time \"'{moment}'\"")
    assert "Fields" not in export(alidade, "b.gpx")
    text = Path("b.gpx").read_text()
    assert f"<ele>{height}" in text and f"<time>{moment}</time>" in text and "<extensions>" not in text


def test_text_does_not_become_xml(alidade):
    texts = ["<none>", "<5 m>", "<b>Open</b>", "&lt;a&gt;"]
    alidade.do("open " + write_vector("a.gpkg", ["POINT (1 2)"] * 4, note=texts, desc=texts))
    assert "space at its end in: note." in export(alidade, "b.gpx")
    dataset = ogr.Open("b.gpx")
    assert [(row["ogr_note"].rstrip(), row["desc"]) for row in dataset.GetLayer("waypoints")] == list(zip(texts, texts))


def test_a_drawing_takes_multipoints(alidade):
    shapes = ["MULTIPOINT Z (1 2 3,4 5 6)", "GEOMETRYCOLLECTION Z (MULTIPOINT Z (7 8 9))"]
    alidade.do("open " + write_vector("a.gpkg", shapes), "export b.dxf")
    assert read_shapes("b.dxf", "entities") == ["POINT Z (1 2 3)", "POINT Z (4 5 6)", "POINT Z (7 8 9)"]


def test_a_drawing_says_that_it_flattens_polygons(alidade):
    alidade.do("open " + write_vector("a.gpkg", ["POLYGON Z ((0 0 1,1 0 2,1 1 3,0 0 1))"]))
    assert "(Z) of polygons" in alidade.error("export b.dxf")


def test_the_layers_of_a_drawing_keep_their_names(alidade):
    alidade.do("open " + write_vector("a.gpkg", ["POINT (1 2)"] * 2, Layer=["Straße", "a/東"]))
    assert "underscores in: Layer" in alidade.error("export b.dxf")
    alidade.do("export b.dxf --lossy", "select fid 1", "export c.dxf --selected")
    dataset = ogr.Open("b.dxf")
    assert [row["Layer"] for row in dataset[0]] == ["Straße", "a__"]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_lone_coordinate_stays_or_is_counted(alidade, ending):
    Path("a.csv").write_text("name,lon,lat\na,7.5,51.5\nb,8.5,\nc,,52.5\n")
    alidade.do("open a.csv")
    assert "2 rows without geometry" in alidade.error(f"export b.{ending} --crs EPSG:3857")
    rows = alidade.do(f"export b.{ending}", f"open b.{ending}", "rows")["rows"]
    assert [(row["attributes"]["longitude"],
             row["attributes"]["latitude"]) for row in rows] == [(7.5, 51.5), (8.5, None), (None, 52.5)]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_empty_rows_are_counted(alidade, ending):
    alidade.do("open " + write_vector("a.gpkg", ["POINT (1 2)", None, None, None], n=[None, None, 1, None]))
    assert "2 rows are empty" in export(alidade, f"b.{ending}")
    assert alidade.do(f"open b.{ending}", "rows")["total"] == 2


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_table_is_not_left_under_another_system(alidade, ending):
    alidade.do("open " + write_vector("a.gpkg", ["POINT (1 2)"], n=[1]), f"export old.{ending}")
    for stem, epsg in {"old": 25832, "new": 25832, "shape": 25832, "same": 3857}.items():
        Path(stem + ".prj").write_text(reference(epsg).ExportToWkt())
    Path("shape.SHP").touch()
    error = alidade.error(f"export new.{ending}")
    assert "new.prj" in error and "--replace" in error and not os.path.exists(f"new.{ending}")
    alidade.do(f"export same.{ending}",
               *(f"export {stem}.{ending} --replace" for stem in ["old", "new", "shape", "same"]))
    assert sorted(path.stem for path in Path().glob("*.prj")) == ["same", "shape"]


@pytest.mark.parametrize("ending, names", [
    ("gdb", {"desc": "desc_1", "order": "order_1", "Date": "Date_1"}), ("shp", {"x:y": "x_y"}),
    ("gml", {"boundedBy": "boundedBy_"})])
def test_a_name_that_the_format_keeps_for_itself_is_changed(alidade, ending, names):
    alidade.do("open " + write_vector("a.gpkg", ["POINT (1 2)"], **{name: [name] for name in names}))
    said = export(alidade, f"b.{ending}")
    found = alidade.do(f"open b.{ending}", "rows")["rows"][0]["attributes"]
    for old, new in names.items():
        assert f"{old} → {new}" in said and found[new] == old


@pytest.mark.parametrize("ending", ["kml", "gpx"])
def test_longitudes_are_said_to_wrap(alidade, ending):
    alidade.do("open " + write_vector("a.gpkg", ["LINESTRING (170 10,190 10)", "LINESTRING (-180 0,180 0)"], epsg=4326))
    assert "±180" in export(alidade, f"b.{ending}") and "-170" in Path(f"b.{ending}").read_text()
    alidade.do("select fid 2")
    assert "±180" not in export(alidade, f"c.{ending} --selected")


def test_a_drawing_says_that_it_cuts_a_long_layer_name(alidade):
    alidade.do("open " + write_vector("a.gpkg", ["POINT (0 0)"], Layer=["x" * 300]))
    assert "cut in: Layer" in alidade.error("export b.dxf")
