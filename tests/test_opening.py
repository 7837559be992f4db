import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

from support import box, sql, write_las, write_raster, write_vector

SAMPLES = Path(__file__).parent.parent / "data/sample"
MANY = 20_500  # enough for the attributes to get a pass of their own


@pytest.mark.parametrize("path", ["a.gpkg", "a.shp", "a.fgb", "a.geojson"])
def test_values_arrive_exactly(alidade, path):
    columns = {"wide": [2**53 + 1, None], "share": [0.1, -3.0], "text": ['say "hi"\\\t<b>é', None]}
    layer, = alidade.do("open " + write_vector(path, [box(0), box(20)], **columns))["layers"]
    assert (layer["kind"], layer["crs"], layer["count"]) == ("vector", "EPSG:3857", 2)
    assert {field: alidade.column(field, "--sort share")[::-1] for field in columns} == columns


@pytest.mark.parametrize("odd", [None, ("day", "2020/1/2"), ("moment", "2020-01-02T03:04:05+02:00"), ("n", "seven")])
def test_a_large_geopackage_reads_like_a_small_one(alidade, odd):
    def read(count):
        path = write_vector(f"{count}.gpkg", ["POINT (1 2)"] * (count - 1) + [None], n=range(count))
        for field, kind, value in [("day", "DATE", "2020-02-29"), ("moment", "DATETIME", "2020-01-02T03:04:05.000Z"),
                                   ("fine", "DATETIME", "2020-01-02T03:04:05.120Z"), ("yes", "BOOLEAN", 1),
                                   ("small", "SMALLINT", -5), ("real", "REAL", 0.1), ("text", "TEXT", "é")]:
            sql(path, f"ALTER TABLE things ADD {field} {kind}")
            sql(path, f"UPDATE things SET {field} = ? WHERE fid > 1", value)
        if odd:
            sql(path, f"UPDATE things SET {odd[0]} = ? WHERE fid = 3", odd[1])
        assert alidade.do("open " + path, f"geometry {count}")["wkt"] is None
        return alidade.do("rows --count 4")["rows"]

    assert read(MANY) == read(4)


def test_layers_stack_and_can_be_arranged(alidade):
    def names():
        return [layer["name"] for layer in alidade.do("layers")["layers"]]

    write_vector(write_vector("a.gpkg", [box(0)], "first"), [box(0)], "second")
    alidade.do("open a.gpkg", "open " + write_vector("b.gpkg", [box(0)], "third"))
    assert names() == ["third", "first", "second"]
    alidade.do("order 2", "layer first", "rename 'my <first>'", "layer second", "hide")
    assert names() == ["my <first>", "second", "third"]
    assert [hit["layer"] for hit in alidade.do("pick 50 50")["hits"]] == ["my <first>", "third"]
    alidade.do("remove")
    assert names() == ["my <first>", "third"]


def test_layers_in_different_systems_meet(alidade):
    alidade.do("open " + write_vector("utm.gpkg", [box(499_950, -50, 100)], "utm", 32631))
    alidade.do("open " + write_vector("degrees.gpkg", ["POINT (3 0)"], "degrees", 4326))
    for system in ("EPSG:32631", "EPSG:4326", "EPSG:3857"):
        hits = alidade.do("crs " + system, "layer utm", "view full", "pick 50 50")["hits"]
        assert [hit["layer"] for hit in hits] == ["degrees", "utm"]


def test_every_part_of_mixed_geometry_is_picked(alidade):
    shapes = [f"GEOMETRYCOLLECTION (POINT (10 90),LINESTRING (30 80,30 100),{box(50, 80, 20)})",
              "MULTIPOINT ((10 50),(90 50))", "CURVEPOLYGON (CIRCULARSTRING (30 20,70 20,30 20))"]
    alidade.do("open " + write_vector("a.gpkg", shapes), "view 0 0 100 100")
    pixels = ["10 10", "30 10", "60 10", "10 50", "90 50", "50 65", "50 50"]
    found = [[hit["fid"] for hit in alidade.do("pick " + pixel)["hits"]] for pixel in pixels]
    assert found == [[1], [1], [1], [2], [2], [3], []]


def test_a_raster_gives_its_stored_values(alidade):
    heights = np.array([[[1.5, 2.25], [-9999, 1000]]])
    alidade.do("open " + write_raster("dem.tif", heights, gdal.GDT_Float32, nodata=-9999), "view 0 0 100 100")
    assert alidade.do("pick 75 25")["hits"] == [{"layer": "dem", "values": [2.25]}]
    assert alidade.do("pick 25 75")["hits"] == []


@pytest.mark.parametrize("path", ["a.las", "a.laz"])
def test_each_point_of_a_cloud_is_picked(alidade, rng, path):
    points = [(10 * (n % 10) + 0.5, 10 * (n // 10) + 0.5, rng.randrange(99), n % 20, 0, 0, 0) for n in range(100)]
    write_las("a.las", points)
    if path == "a.laz":
        subprocess.run([os.environ.get("COMPRESS_LAS") or pytest.skip("LAZ is off"), "a.las", path], check=True)
    assert alidade.do("open " + path)["layers"][0]["count"] == 100
    alidade.do("view 0 0 100 100")
    for n in rng.sample(range(100), 20):
        hit = alidade.do(f"pick {int(points[n][0])} {99 - int(points[n][1])}")["hits"][0]
        values = tuple(hit["attributes"][field] for field in ("x", "y", "z", "classification"))
        assert hit["fid"] == n and values == pytest.approx(points[n][:4])


@pytest.mark.parametrize("make, cause", [
    (lambda: None, "No such file"),
    (lambda: Path("bad").touch(), "empty"),
    (lambda: Path("bad").write_text("no map"), "format"),
    (lambda: os.mkfifo("bad"), "neither a file"),
    (lambda: os.truncate(write_las("bad", [(1, 1, 1, 0, 0, 0, 0)] * 9), 300), "cut off"),
    (lambda: os.rename(write_vector("a.gpkg", [box(0)] * 2000), "bad") or os.truncate("bad", 100_000), "malformed"),
])
def test_an_unreadable_file_is_named_with_the_cause(alidade, make, cause):
    make()
    message = alidade.error("open bad")
    assert "“bad”" in message and cause in message
    assert alidade.do("layers")["layers"] == []
    assert alidade.do("open " + write_vector("good.gpkg", [box(0)]), "pick 50 50")["hits"]


def test_a_damaged_cloud_opens_or_is_refused(alidade, rng):
    sound = Path(write_las("a.las", [(n, n, n, 1, 0, 0, 0) for n in range(50)])).read_bytes()
    for _ in range(60):
        damaged = bytearray(sound)
        damaged[rng.choice([25, *range(94, 112), *range(131, 227)])] = rng.choice([0, 1, 127, 255])
        Path("b.las").write_bytes(damaged)
        reply = alidade.attempt("open b.las")
        assert alidade.do("frame", "remove") if reply["ok"] else "“b.las”" in reply["error"]


def test_the_samples_open_and_are_small(alidade):
    paths = [path for path in SAMPLES.iterdir() if path.suffix not in (".py", ".md", "")]
    assert sum(path.stat().st_size for path in paths) < 3_000_000
    for path in paths:
        reply = alidade.do("open " + shutil.copy(path, "."))
        assert "warnings" not in reply and all(layer["crs"].startswith("EPSG:") for layer in reply["layers"])


def test_each_raster_of_a_geopackage_is_a_layer(alidade):
    write_raster("a.tif", np.full((1, 2, 2), 7), gdal.GDT_Byte)
    for name in ("one", "two"):
        gdal.Translate("a.gpkg", "a.tif", creationOptions=["APPEND_SUBDATASET=YES", "RASTER_TABLE=" + name])
    assert [hit["layer"] for hit in alidade.do("open a.gpkg", "pick 50 50")["hits"]] == ["one", "two"]


@pytest.mark.parametrize("driver, path", [
    ("GeoJSONSeq", "a.geojsonl"), ("SQLite", "a.sqlite"), ("OpenFileGDB", "a.gdb"), ("MapInfo File", "a.tab"),
    ("GML", "a.gml"), ("KML", "a.kml"), ("GPX", "a.gpx"), ("DXF", "a.dxf"), ("ESRI Shapefile", "a.shp.zip"),
])
def test_a_vector_format_of_the_manual_opens(alidade, driver, path):
    source = write_vector("a.gpkg", ["LINESTRING (1 1,2 2)"], epsg=4326)
    gdal.VectorTranslate(path, source, format=driver, geometryType="LINESTRING")
    alidade.do("open " + path, "view 1 1 2 2")
    assert alidade.do("pick 50 50")["hits"]


@pytest.mark.parametrize("driver, path", [
    ("PNG", "a.png"), ("JPEG", "a.jpg"), ("JP2OpenJPEG", "a.jp2"), ("WEBP", "a.webp"), ("GIF", "a.gif"),
    ("BMP", "a.bmp"), ("HFA", "a.img"), ("AAIGrid", "a.asc"), ("EHdr", "a.bil"), ("ENVI", "a.dat"), ("VRT", "a.vrt"),
])
def test_a_raster_format_of_the_manual_opens(alidade, driver, path):
    source = write_raster("a.tif", np.full((3 if driver == "WEBP" else 1, 64, 64), 128), gdal.GDT_Byte)
    gdal.Translate(path, source, format=driver)
    assert alidade.do("open " + path, "pick 50 50")["hits"][0]["values"][0] == pytest.approx(128, abs=2)


def test_a_damaged_geometry_in_a_large_file_is_reported(alidade):
    sql(write_vector("a.gpkg", [None] + ["POINT (1 2)"] * MANY), "UPDATE things SET geom = x'0102' WHERE fid = 77")
    replies = [alidade.attempt("open a.gpkg"), alidade.attempt("rows --count 1")]
    # A recent GDAL refuses the file, and an older one leaves it to a warning.
    assert re.search("Unable to read geometry|feature 77 is damaged", str(replies))
