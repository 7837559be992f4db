"""Runs the program, and writes and reads test files without it."""

import json
import os
import re
import sqlite3
import struct
import subprocess
import time
from contextlib import closing

from osgeo import gdal, ogr, osr

gdal.UseExceptions()
PROGRAM = os.environ["ALIDADE"]
FIELD_TYPES = {int: ogr.OFTInteger64, float: ogr.OFTReal, str: ogr.OFTString}
# GTK frees little at exit, and a bare X server makes it warn.
BARE_DESKTOP = {"GTK_A11Y": "none", "G_DEBUG": "fatal-criticals", "DBUS_SESSION_BUS_ADDRESS": "disabled:",
                "GSETTINGS_BACKEND": "keyfile", "ASAN_OPTIONS": "detect_leaks=0"}


class Alidade:
    def __init__(self, *options, **environment):
        self.has_failed = False
        self.process = subprocess.Popen([PROGRAM, "run", "--keep-going", *options], env=os.environ | environment,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def attempt(self, line):
        print(line, file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        self.has_failed |= not reply["ok"]
        return reply

    def do(self, *lines):
        for line in lines:
            reply = self.attempt(line)
            assert reply["ok"], (line, reply)
        return reply

    def error(self, line):
        return self.attempt(line)["error"]

    def column(self, field, options=""):
        return [row["attributes"][field] for row in self.do(f"rows {options}")["rows"]]

    def shapes(self):
        return {row["fid"]: self.do(f"geometry {row['fid']}")["wkt"] for row in self.do("rows")["rows"]}

    def state(self):
        return self.do("rows")["rows"], self.shapes()

    def fill(self, definition, *shapes):
        """A scratch layer whose field `n` counts from 1. The definition is a name, a type and any options."""
        self.do(f"new {definition} n:integer" + ("" if "--crs" in definition else " --crs EPSG:3857"))
        for n, shape in enumerate(shapes, 1):
            self.do(f"paste '{shape}' --alone", f"set n {n}")
        self.do("select none")

    def colors(self, *pixels):
        self.do("frame picture.png")
        bands = gdal.Open("picture.png").ReadAsArray()
        return ["#" + bytes(bands[:3, y, x]).hex() for x, y in pixels]

    def finish(self):
        self.process.communicate(timeout=60)
        return self.process.returncode


def becomes(read, expected):
    deadline = time.monotonic() + 20
    while read() != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    found = read()
    assert found == expected, found


def xdotool(display, words):
    return subprocess.check_output(["xdotool", *words.split()], env=os.environ | {"DISPLAY": display}, text=True,
                                   timeout=30)


def find_windows(display, tries=3):
    """The oldest first."""
    try:
        return sorted(xdotool(display, "search --sync --onlyvisible --class alidade").split(), key=int)
    except subprocess.CalledProcessError:  # xdotool fails if a window closes while it searches
        if tries == 1:
            raise
        return find_windows(display, tries - 1)


def box(x, y=0, size=10):
    return f"POLYGON (({x} {y},{x + size} {y},{x + size} {y + size},{x} {y + size},{x} {y}))"


def canonical(wkt):
    """Rounds, and starts each ring of a polygon at its least vertex. Which way a ring turns still counts."""
    def rewrite(match):
        path = [tuple(round(float(n), 7) + 0 for n in vertex.split()) for vertex in match[1].split(",")]
        if wkt.startswith(("POLYGON", "MULTIPOLYGON")):
            start = path.index(min(path))
            path = path[start:-1] + path[:start + 1]
        return "(" + ",".join(" ".join(f"{n:.15g}" for n in vertex) for vertex in path) + ")"

    return wkt and re.sub(r"\(([^()]+)\)", rewrite, wkt)


def reference(code):
    system = osr.SpatialReference()
    system.ImportFromEPSG(code)
    return system


def write_vector(path, shapes, name="things", epsg=3857, **columns):
    dataset = ogr.Open(path, 1) if os.path.exists(path) else ogr.GetDriverByName(
        {"gpkg": "GPKG", "shp": "ESRI Shapefile", "fgb": "FlatGeobuf", "geojson": "GeoJSON"}[path.split(".")[-1]]
    ).CreateDataSource(path)
    layer = dataset.CreateLayer(name, reference(epsg))
    for field, values in columns.items():
        layer.CreateField(ogr.FieldDefn(field, FIELD_TYPES[type(next(v for v in values if v is not None))]))
    layer.StartTransaction()
    for row, shape in enumerate(shapes):
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(shape and ogr.CreateGeometryFromWkt(shape))
        for field, values in columns.items():
            feature[field] = values[row]
        layer.CreateFeature(feature)
    layer.CommitTransaction()
    return path


def read_shapes(path, name="things"):
    dataset = ogr.Open(path)
    return [row.GetGeometryRef() and row.GetGeometryRef().ExportToIsoWkt() for row in dataset.GetLayer(name)]


def sql(path, statement, *values):
    """The spatial index's triggers name GDAL's functions, which have to exist even where they do nothing."""
    with closing(sqlite3.connect(path)) as database, database:
        for function in ("IsEmpty", "MinX", "MaxX", "MinY", "MaxY"):
            database.create_function("ST_" + function, 1, lambda geometry: None)
        return database.execute(statement, values).fetchall()


def write_raster(path, bands, kind, nodata=None):
    """Covers 0 to 100 each way."""
    dataset = gdal.GetDriverByName("GTiff").Create(path, bands.shape[2], bands.shape[1], len(bands), kind)
    dataset.SetGeoTransform((0, 100 / bands.shape[2], 0, 100, 0, -100 / bands.shape[1]))
    dataset.SetSpatialRef(reference(3857))
    dataset.WriteArray(bands)
    if nodata is not None:
        dataset.GetRasterBand(1).SetNoDataValue(nodata)
    return path


def write_las(path, points):
    """LAS 1.2 with colours. A point is x, y, z, class and 16-bit red, green and blue."""
    header = struct.pack("<4s20xBB68xHIIBHI20x", b"LASF", 1, 2, 227, 227, 0, 2, 26, len(points))
    header += struct.pack("<12d", 0.01, 0.01, 0.01, 0, 0, 0, 100, 0, 100, 0, 100, 0)
    with open(path, "wb") as file:
        file.write(header)
        for x, y, z, *rest in points:
            file.write(struct.pack("<3iHBB4x3H", round(100 * x), round(100 * y), round(100 * z), 77, 9, *rest))
    return path
