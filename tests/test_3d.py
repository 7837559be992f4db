"""Clouds, rasters and vector layers together in a tilted view, and its controls in the window."""

import numpy as np
import pytest
from osgeo import gdal

from support import becomes, box, write_las, write_raster, write_vector
from test_window import Window

GROUND, ROOF = 2, 6


def hillside(x, y):
    return 300 + 0.2 * x


@pytest.fixture
def town(alidade):
    """A slope with a point to each metre, and a roof 20 m above its middle."""
    def point(x, y):
        is_roof = 45 <= x <= 55 and 45 <= y <= 55
        return (x, y, hillside(x, y) + 20 * is_roof, ROOF if is_roof else GROUND, 0, 0, 65535)

    points = [point(x, y) for x in range(101) for y in range(101)]
    alidade.do("size 400 300", f"open {write_las('town.las', points)} --crs EPSG:3857")
    return points


def pixel_of(alidade, *place):
    reply = alidade.do("project " + " ".join(map(str, place)))
    return round(reply["px"]), round(reply["py"])


def hits_at(alidade, *place):
    return alidade.do("pick %d %d" % pixel_of(alidade, *place))["hits"]


def test_flat_layers_follow_the_ground_and_roofs_stand_out(alidade, town):
    alidade.do("open " + write_vector("a.gpkg", [box(20, 20, 70)]), "style single #ff0000")
    alidade.do("view 3d 60 20 50 50 310 0.4")
    for x, y in (25, 25), (85, 30), (50, 50):
        assert alidade.do(f"project {x} {y}")["z"] == pytest.approx(hillside(x, y), abs=1.2)
    places = [pixel_of(alidade, x, y, hillside(x, y)) for x, y in [(25, 25), (85, 30), (10, 50)]]
    *covered, bare, roof = alidade.colors(*places, pixel_of(alidade, 50, 50, 330))
    assert covered == ["#ff0000"] * 2 and bare.startswith("#0000") and roof.startswith("#0000")

    assert [hit["layer"] for hit in hits_at(alidade, 25, 25)][:2] == ["things", "town"]
    first = hits_at(alidade, 50, 50, 330)[0]
    assert (first["layer"], first["attributes"]["classification"]) == ("town", ROOF)
    assert (first["attributes"]["x"], first["attributes"]["y"]) == pytest.approx((50, 50), abs=1)


def test_a_box_takes_every_point_behind_it(alidade, town, rng):
    alidade.do(f"view 3d 70 {rng.uniform(0, 360)} 50 50 310 4")
    (x0, y0), (x1, y1) = (193, 143), (206, 151)
    inside = []
    for fid in rng.sample(range(len(town)), 400):
        seen = alidade.do("project %s %s %s" % town[fid][:3])
        inside.append((fid, x0 < seen["px"] < x1 and y0 < seen["py"] < y1))
    alidade.do(f"select pixels {x0} {y0} {x1} {y1}")
    selected = {row["fid"] for row in alidade.do("rows --selected")["rows"]}
    assert sum(wanted for _, wanted in inside) > 20
    assert inside == [(fid, fid in selected) for fid, _ in inside]

    alidade.do(f"filter 'classification = {ROOF}'")
    assert alidade.do("select pixels 0 0 399 0 399 299 0 299")["count"] == 121
    alidade.do("view selection")
    camera = alidade.do("camera")
    assert camera["view"] == "3d" and camera["z"] == pytest.approx(330) and camera["pixel"] < 0.1


def test_a_raster_lies_on_the_ground(alidade):
    bands = np.zeros((3, 2, 2), np.uint8)
    bands[0, 0, 0] = bands[1, 0, 1] = bands[2, 1, 0] = 255
    alidade.do("size 300 200", "open " + write_raster("a.tif", bands, gdal.GDT_Byte))
    for view in "65 30 50 50 0 0.9", "84 10 45 30 0 0.15":
        alidade.do("view 3d " + view)
        places = [pixel_of(alidade, *place) for place in [(46, 80), (60, 80), (46, 35), (55, 35)]]
        assert alidade.colors(*places, (150, 0)) == ["#ff0000", "#00ff00", "#0000ff", "#000000", "#ffffff"]
        assert hits_at(alidade, 60, 80)[0]["values"] == [0, 255, 0]
    assert alidade.do("pick 150 0")["hits"] == []


@pytest.mark.parametrize("crs, x, y, metre", [("EPSG:3857", 0, 8399737.89, 1.997), ("EPSG:2994", 637000, 852000, 3.281),
                                              ("EPSG:4326", 10, 60, 1.797e-5)])
def test_heights_are_in_proportion(alidade, crs, x, y, metre):
    alidade.do(f"new a point --crs {crs}", "size 1000 1000", f"view 3d 88 0 {x} {y} 0 {metre}")
    east, up = alidade.do(f"project {x + 20 * metre} {y} 0"), alidade.do(f"project {x} {y} 20")
    assert east["px"] - 499.5 == pytest.approx(499.5 - up["py"], rel=0.005)


def test_bad_views_are_refused(alidade):
    alidade.fill("a polygon", box(0))
    for words in "89 0", "-1 0", "x 0", "10 0 1 2", "10 0 1 2 3 0":
        assert alidade.error("view 3d " + words)
    assert alidade.do("camera")["view"] == "2d"
    alidade.do("view 3d 80 0 0 0 0 1")
    assert "behind the eye" in alidade.error("project 0 -1000")
    assert alidade.error("snap 50 50") and alidade.error("select pixels 0 0 5 5 9")
    alidade.do("view full")
    assert alidade.do("camera")["view"] == "2d"


def test_the_switch_and_orbiting(display):
    window = Window(display, 1)

    def angles():
        camera = window.do("camera")
        return camera["view"], round(camera["tilt"], 3), round(camera["heading"], 3)

    window.at(93.5, 94, "click 1")
    becomes(angles, ("3d", 55, 0))
    px, py = pixel_of(window, 75, 25)
    x, y = px / 5, 100 - py / 5
    window.at(x, y, "mousedown 3")
    window.at(x - 20, y + 4, "mouseup 3")
    becomes(angles, ("3d", 61, 330))
    assert pixel_of(window, 75, 25) == pytest.approx((px, py), abs=1)
    assert window.selected() == []

    window.at(x, y, "click 4 click 1")
    becomes(window.selected, [2])
    assert pixel_of(window, 75, 25) == pytest.approx((px, py), abs=1)
    window.at(x, y, "mousedown 1")
    window.at(x - 10, y + 10, "mouseup 1")
    becomes(lambda: pixel_of(window, 75, 25), pytest.approx((px - 50, py - 50), abs=2))

    window.xdotool("key ctrl+Up n")
    becomes(angles, ("3d", 68.5, 0))
    window.xdotool("key d")
    becomes(angles, ("2d", 0, 0))
    window.xdotool("key d")
    becomes(angles, ("3d", 68.5, 0))
    window.xdotool("key 3")
    becomes(angles, ("2d", 0, 0))
    assert not window.do("layers")["layers"][0]["unsaved"] and window.finish() == 0
