import bisect
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
from osgeo import gdal

from support import box, write_las, write_raster, write_vector

WHITE, GREY = "#ffffff", "#b4b4b4"


def open_grid(alidade, values):
    """Up to 100 cells. Returns the pixel in the middle of each."""
    corners = [(10 * (n % 10), 10 * (n // 10)) for n in range(len(values))]
    alidade.do("open " + write_vector("a.gpkg", [box(*corner) for corner in corners], v=values), "view 0 0 100 100")
    return [(x + 5, 95 - y) for x, y in corners]


def palette(reply):
    return [entry["color"] for entry in reply["legend"]]


def test_the_shader_classes_each_value_exactly(alidade, rng):
    values = [rng.choice([-1, 1]) * (2 ** rng.choice([3, 24, 53, 62]) + rng.randrange(3)) for _ in range(100)]
    pixels = open_grid(alidade, values)
    for _ in range(4):
        breaks = sorted(rng.sample(sorted(set(values)), 6))
        colors = palette(alidade.do(f"style classes v --breaks {','.join(map(str, breaks))}"))
        assert alidade.colors(*pixels) == [colors[bisect.bisect(breaks, value)] for value in values]


def test_quantiles_hold_equal_shares(alidade, rng):
    pixels = open_grid(alidade, [rng.expovariate(1) for _ in range(100)])
    colors = palette(alidade.do("style classes 'v * 2' --count 4 --palette blues"))
    drawn = alidade.colors(*pixels)
    assert [drawn.count(color) for color in colors] == [25] * 4


def test_a_ramp_matches_its_legend_and_null_is_grey(alidade):
    pixels = open_grid(alidade, [-5.0, 15.0, None])
    *colors, null = palette(alidade.do("style ramp v"))
    assert alidade.colors(*pixels) == [colors[0], colors[-1], null] and null == GREY


def test_a_typed_category_gets_a_colour_of_its_own(alidade):
    pixels = open_grid(alidade, ["oak", "ash", "oak"])
    ash, oak = palette(alidade.do("style categories v"))
    alidade.do("select fid 3", "set v \"'elm'\"", "select none")
    drawn = alidade.colors(*pixels)
    assert drawn[:2] == [oak, ash] and drawn[2] not in (oak, ash, GREY, WHITE)


def test_a_filter_hides_from_everything_and_follows_edits(alidade):
    pixels = open_grid(alidade, [1, 2, None])
    alidade.do("style single #123456", "select all")
    assert alidade.do("filter 'v > 1'")["count"] == 1
    assert alidade.column("v", "--selected") == [2]
    assert alidade.do("pick 2 95")["hits"] == [] and alidade.do("snap 0 99")["y"] == 0
    assert alidade.do("select rect 0 0 100 100")["count"] == 1
    alidade.do("set v 0")
    assert alidade.colors(*pixels) == [WHITE] * 3 and alidade.do("snap 10 99")["kind"] == "none"
    alidade.do("undo")
    assert alidade.colors(*pixels) == [WHITE, "#123456", WHITE]


def test_a_refused_style_leaves_the_old_one(alidade):
    pixels = open_grid(alidade, ["oak"])
    alidade.do("style single #123456")
    assert "categories" in alidade.error("style ramp v")
    assert "above" in alidade.error("style classes 1 --breaks 2,1")
    assert alidade.colors(*pixels) == ["#123456"]


def test_order_and_opacity_mix_layers(alidade):
    red = np.array([255, 0, 0]).reshape(3, 1, 1)
    alidade.do("open " + write_raster("red.tif", red, gdal.GDT_Byte))
    pixels = open_grid(alidade, [1])
    alidade.do("style single #0000ff", "opacity 0.2")
    assert alidade.colors(*pixels, (50, 50)) == ["#cc0033", "#ff0000"]
    alidade.do("order 1")
    assert alidade.colors(*pixels) == ["#ff0000"]


def test_a_cloud_shows_the_colour_of_its_highest_point(alidade):
    points = [(50.5, 50.5, 1, 2, 65535, 0, 0), (50.5, 50.5, 9, 5, 0, 65535, 0), (50.5, 50.5, 5, 2, 0, 0, 65535)]
    alidade.do("open " + write_las("a.las", points), "view 0 0 100 100")
    assert alidade.colors((50, 49)) == ["#00ff00"]
    alidade.do("filter 'classification = 2'")
    assert alidade.colors((50, 49)) == ["#0000ff"]


def test_the_legend_counts_hides_recolours_and_selects(alidade):
    def counts():
        return {entry["label"]: entry["count"] for entry in alidade.do("legend")["legend"]}

    pixels = open_grid(alidade, ["oak", "ash", "oak", None])
    alidade.do("style categories v", "legend color oak #123456", "legend color 'No value' #654321", "select all")
    assert alidade.do("legend hide ash")["count"] == 3 and counts() == {"ash": 1, "oak": 2, "No value": 1}
    assert alidade.column("v", "--selected") == ["oak", "oak", None]
    assert 2 not in [hit["fid"] for hit in alidade.do("pick 15 95")["hits"]]
    assert alidade.do("select rect 12 2 18 8")["count"] == 0
    assert alidade.colors(*pixels) == ["#123456", WHITE, "#123456", "#654321"]
    assert alidade.do("legend select oak")["count"] == 2
    alidade.do("select fid 1", "set v \"'ash'\"", "rename-field v tree", "filter 'tree IS NOT NULL'")
    assert alidade.colors(*pixels) == [WHITE, WHITE, "#123456", WHITE] and alidade.do("snap 0 99")["kind"] == "none"
    assert counts() == {"ash": 2, "oak": 1, "No value": 0}
    assert alidade.do("legend show ash --only")["count"] == 2 and alidade.do("legend show-all")["count"] == 3
    assert "no entry" in alidade.error("legend hide elm")

    alidade.do("filter none", "style rules '$id > 2' \"tree = 'oak' OR $id = 1\" --colors #ff0000,#00ff00,#0000ff",
               "rename-field tree v")
    assert alidade.colors(*pixels) == ["#00ff00", "#0000ff", "#ff0000", "#ff0000"]
    alidade.do("style ramp '$id'", "style ramp '$id' --range 2,4 --colors #000000,#c8c8c8")
    assert alidade.colors(*pixels) == ["#000000", "#000000", "#646464", "#c8c8c8"]


def test_a_layer_opens_with_its_qgis_style(alidade):
    def labels():
        return [entry["label"] for entry in alidade.do("legend")["legend"]]

    samples = Path(__file__).parent / "samples"
    write_vector("a.gpkg", [box(0)], n=[2])
    shutil.copy(samples / "categories.qml", "a.qml")
    assert "SVGFill" in alidade.do("open a.gpkg")["warnings"][0] and labels() == ["One", "2", "3", "Rest"]
    alidade.do("remove")
    with closing(sqlite3.connect("a.gpkg")) as database, database:
        database.execute("CREATE TABLE layer_styles (f_table_name TEXT, styleQML TEXT, useAsDefault INT, "
                         "update_time TEXT)")
        database.executemany("INSERT INTO layer_styles VALUES ('things', ?, ?, '')",
                             [("<broken", 0), ((samples / "ranges.qml").read_text(), 1)])
    assert len(alidade.do("open a.gpkg")["layers"]) == 1 and labels() == ["low", "middle", "high & dry"]
    assert "UTF-8" in alidade.error("style load a.gpkg")
    assert alidade.do("style load a.qml")["legend"][0] == {"label": "One", "color": "#ff0000"}
