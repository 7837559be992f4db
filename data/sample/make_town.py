"""Writes the synthetic town into the current folder. It lies in the North Sea, so nobody takes it for a real one."""

from __future__ import annotations

import math
import random
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import numpy.typing as npt
from osgeo import gdal, ogr, osr

Array = npt.NDArray[np.float64]
Point = tuple[float, float]
Row = tuple[ogr.Geometry, dict[str, object]]

WEST, SOUTH, WIDTH, HEIGHT = 500_000, 6_050_000, 1100, 1000
CENTRE, HILL = (520, 470), (900, 820)
BLOCK = 74
FIELD_TYPES = {int: ogr.OFTInteger, float: ogr.OFTReal, str: ogr.OFTString}
TREES = "Alder Ash Aspen Beech Birch Cedar Elm Hazel Holly Larch Lime Maple Oak Pine Rowan Willow Yew".split()

gdal.UseExceptions()
rng = random.Random(7)
crs = osr.SpatialReference()
crs.ImportFromEPSG(32631)


def river_y(x: Array) -> Array:
    y: Array = 230 + 0.2 * x + 62 * np.sin(x / 150 + 0.6)
    return y


def elevation(x: Array, y: Array) -> Array:
    valley = 34 * (1 - np.exp(-(((y - river_y(x)) / 330) ** 2)))
    hill = 46 * np.exp(-((x - HILL[0]) ** 2 + (y - HILL[1]) ** 2) / 190**2)
    folds = np.sin(x / 61 + 2 * np.sin(y / 97)) * np.cos(y / 73 + np.sin(x / 83)) + 0.3 * np.sin(x / 23 + y / 31)
    height: Array = 12 + valley + hill + folds * (valley + hill) / 16
    return height


def place(across: float, up: float) -> Point:
    """Bends the street grid, which is counted in blocks from the centre."""
    x, y = across * BLOCK, up * BLOCK
    return CENTRE[0] + x - 0.22 * y + 20 * math.sin(y / 170), CENTRE[1] + y + 0.2 * x + 24 * math.sin(x / 190)


def shape(pattern: str, points: Iterable[Point]) -> ogr.Geometry:
    return ogr.CreateGeometryFromWkt(pattern.format(",".join(f"{WEST + x:.2f} {SOUTH + y:.2f}" for x, y in points)))


def is_built(across: int, up: int) -> bool:
    centre = place(across + 0.5, up + 0.5)
    return math.dist(centre, CENTRE) < 400 + 45 * math.sin(2 * across + 3 * up) and math.dist(centre, HILL) > 215


def make_river() -> ogr.Geometry:
    x = np.linspace(0, WIDTH, 70, dtype=np.float64)
    half_width = 15 + 4 * np.sin(x / 90)
    bank = [*zip(x, river_y(x) - half_width), *reversed([*zip(x, river_y(x) + half_width)])]
    return shape("POLYGON(({}))", [*bank, bank[0]])


def make_lots(across: int, up: int) -> Iterator[list[Point]]:
    """Houses around a courtyard."""
    for side in range(4):
        cuts = [0.1, *(cut + rng.uniform(-0.025, 0.025) for cut in (0.3, 0.5)), 0.69]
        for start, end in zip(cuts, cuts[1:]):
            depth = 0.1 + rng.uniform(0.15, 0.205)
            ring = [(start, 0.1), (end, 0.1), (end, depth), (start, depth), (start, 0.1)]
            for _ in range(side):
                ring = [(1 - b, a) for a, b in ring]
            yield [place(across + a, up + b) for a, b in ring]


def make_buildings(blocks: list[tuple[int, int]], river: ogr.Geometry) -> Iterator[Row]:
    for across, up in blocks:
        for ring in make_lots(across, up):
            outline, remoteness = shape("POLYGON(({}))", ring), math.dist(ring[0], CENTRE) / 420
            if outline.Distance(river) < 9 or rng.random() < 0.55 * remoteness**3:
                continue
            floors = max(1, round(rng.gauss(7.5 - 6 * remoteness, 0.9)))
            yield outline, {
                "address": f"{rng.randrange(1, 120)} {TREES[up % len(TREES)]} Street",
                "use": rng.choices(["home", "shop", "office", "workshop"], [2 + 9 * remoteness, 2, 1.5, 1])[0],
                "floors": floors,
                "height": round(3.1 * floors + rng.uniform(0.5, 3), 1),
                "built": round(1850 + 140 * remoteness + rng.uniform(-20, 20)),
            }


def make_roads(blocks: list[tuple[int, int]], river: ogr.Geometry) -> Iterator[Row]:
    streets = {(across, up + step, 1, 0) for across, up in blocks for step in (0, 1)}
    avenues = {(across + step, up, 0, 1) for across, up in blocks for step in (0, 1)}
    highways = {(0, up, 0, 1) for up in range(-6, 7)} | {(across, 1, 1, 0) for across in range(-6, 8)}
    for edge in sorted(streets | avenues | highways):
        across, up, right, ahead = edge
        line = shape("LINESTRING({})", (place(across + right * i / 4, up + ahead * i / 4) for i in range(5)))
        if not line.Intersects(river) or (ahead and across % 3 == 0):
            name = f"{TREES[up % len(TREES)]} Street" if right else f"Avenue {across + 9}"
            yield line, {"name": name, "speed": 50 if edge in highways else 30}


def write_layer(dataset: gdal.Dataset, name: str, rows: list[Row]) -> None:
    options = ["SPATIAL_INDEX=NO", "DESCRIPTION=Synthetic sample data"]
    layer = dataset.CreateLayer(name, crs, rows[0][0].GetGeometryType(), options)
    for field, value in rows[0][1].items():
        layer.CreateField(ogr.FieldDefn(field, FIELD_TYPES[type(value)]))
    for geometry, values in rows:
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(geometry)
        for field, value in values.items():
            feature[field] = value
        layer.CreateFeature(feature)


def write_vectors() -> None:
    river = make_river()
    blocks = [(across, up) for across in range(-8, 8) for up in range(-8, 8) if is_built(across, up)]
    corners = [(0, -4), (0, 1), (0, 4), (-4, 1), (3, 1)]
    stops: list[Row] = [(shape("POINT({})", [place(*at)]), {"name": f"Stop {n + 1}"}) for n, at in enumerate(corners)]
    Path("town.gpkg").unlink(missing_ok=True)
    dataset = gdal.GetDriverByName("GPKG").Create("town.gpkg", 0, 0, 0, gdal.GDT_Unknown)
    write_layer(dataset, "stops", stops)
    write_layer(dataset, "buildings", list(make_buildings(blocks, river)))
    write_layer(dataset, "roads", list(make_roads(blocks, river)))
    write_layer(dataset, "water", [(river, {"name": "River"})])


def make_grid(cell: int) -> Array:
    x, y = np.meshgrid(np.arange(cell / 2, WIDTH, cell), np.arange(HEIGHT - cell / 2, 0, -cell))
    return elevation(x, y)


def write_raster(name: str, bands: Array, kind: int, options: list[str]) -> None:
    count, rows, columns = bands.shape
    dataset = gdal.GetDriverByName("GTiff").Create(name, columns, rows, count, kind, options)
    dataset.SetGeoTransform((WEST, WIDTH / columns, 0, SOUTH + HEIGHT, 0, -HEIGHT / rows))
    dataset.SetSpatialRef(crs)
    dataset.WriteArray(bands)


def write_rasters() -> None:
    write_raster("terrain.tif", np.round(make_grid(4) * 16)[None] / 16, gdal.GDT_Float32, ["COMPRESS=DEFLATE"])
    heights = make_grid(1)
    southward, eastward = np.gradient(heights)
    light = 1 + 0.2 * (eastward + southward)
    tints = [(236, 238, 226), (232, 236, 214), (205, 224, 186), (176, 206, 160)]
    colours = np.array([np.interp(heights, (12, 36, 52, 90), channel) for channel in zip(*tints)])
    options = ["COMPRESS=JPEG", "JPEG_QUALITY=95", "PHOTOMETRIC=YCBCR", "TILED=YES"]
    write_raster("relief.tif", np.clip(colours * light, 0, 255), gdal.GDT_Byte, options)


def survey_wood() -> Iterator[tuple[float, float, float, int, float]]:
    """Treetops on the hill: x, y, z, class and brightness."""
    for _ in range(330):
        angle, distance = rng.uniform(0, math.tau), math.sqrt(rng.random())
        distance *= 140 + 16 * math.sin(3 * angle)
        x, y = HILL[0] + distance * math.cos(angle), HILL[1] + distance * math.sin(angle)
        ground, radius, tone = float(elevation(np.array(x), np.array(y))), rng.uniform(4, 8.5), rng.uniform(0.8, 1.15)
        yield x, y, ground, 2, 0.5
        for _ in range(round(2.6 * radius**2)):
            turn, reach = rng.uniform(0, math.tau), math.sqrt(rng.random())
            right, up = reach * math.cos(turn), reach * math.sin(turn)
            top = ground + radius * (1.6 + math.sqrt(1 - reach**2))
            yield x + radius * right, y + radius * up, top, 5, tone * (1 + 0.22 * (up - right))


def write_cloud() -> None:
    points = list(survey_wood())
    x, y, z = ([point[axis] for point in points] for axis in range(3))
    keys = struct.pack("<12H", 1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32631)
    projection = struct.pack("<H16sHH32s", 0, b"LASF_Projection", 34735, len(keys), b"") + keys
    header = struct.pack("<4s20xBB32s32s4xH", b"LASF", 1, 2, b"Synthetic sample data", b"Alidade", 227)
    header += struct.pack("<IIBHII16x", 227 + len(projection), 1, 2, 26, len(points), len(points))
    header += struct.pack("<6d", 0.01, 0.01, 0.01, WEST, SOUTH, 0)
    header += struct.pack("<6d", WEST + max(x), WEST + min(x), SOUTH + max(y), SOUTH + min(y), max(z), min(z))
    with open("survey.las", "wb") as file:
        file.write(header + projection)
        for *position, kind, light in points:
            file.write(struct.pack("<3iHBB4x", *(round(100 * value) for value in position), round(90 * light), 9, kind))
            file.write(struct.pack("<3H", *(257 * round(channel * light) for channel in (92, 148, 96))))


if __name__ == "__main__":
    write_vectors()
    write_rasters()
    write_cloud()
