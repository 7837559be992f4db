"""Choosing and assigning coordinate systems. test-projection.c checks what they do to shapes."""

import os

import pytest
from osgeo import gdal

from support import box, write_vector


def codes(alidade, line):
    return [system["code"] for system in alidade.do(line)["systems"]]


def test_systems_are_found_and_suggested(alidade):
    assert alidade.do("crs search 2263")["systems"][0] | {"area": ""} == {
        "code": "EPSG:2263", "name": "NAD83 / New York Long Island (ftUS)", "unit": "US survey foot", "area": ""}
    assert codes(alidade, "crs search 'british national'")[0] == "EPSG:27700"
    assert codes(alidade, "crs search 'web mercator'")[0] == "EPSG:3857"
    assert "EPSG:2056" in codes(alidade, "crs search Switzerland")
    assert len(codes(alidade, "crs search utm --limit 3")) == 3
    assert codes(alidade, "crs search '+proj=robin +lon_0=150'") == [None]
    assert codes(alidade, "crs search 'nowhere at all ['") == []
    alidade.do("new places point --crs EPSG:4326", "view 174.7 -41.3 174.8 -41.2")
    suggested = codes(alidade, "crs suggest")
    assert suggested[0] == "EPSG:32760" and "EPSG:2193" in suggested and "EPSG:3857" in suggested


def test_an_assigned_system_moves_the_layer_and_is_kept(alidade):
    write_vector("plots.shp", [box(500000, 5760000)])
    os.remove("plots.prj")
    assert alidade.do("open plots.shp")["layers"][0]["crs"] is None
    shapes = alidade.shapes()
    assert "too large" in alidade.error("crs assign EPSG:4326")
    assert alidade.do("crs assign EPSG:32632")["extent"][1] == pytest.approx(5760000, abs=1)
    assert alidade.do("crs EPSG:4326", "view full")["extent"][0] == pytest.approx(9, abs=0.01)
    assert alidade.do("crs assign EPSG:32633")["extent"][0] == pytest.approx(15, abs=0.01)
    assert alidade.shapes() == shapes and not os.path.exists("plots.prj")
    alidade.do("save-project plots.alidade", "close-project", "open plots.alidade")
    assert alidade.do("layers")["layers"][0]["crs"] == "EPSG:32633"


def test_a_rough_shift_is_named(alidade):
    alidade.do("open " + write_vector("farm.gpkg", [box(400000, 300000)], epsg=27700))
    assert alidade.do("crs EPSG:4277", "crs shift")["message"] is None
    shift = alidade.do("crs EPSG:4326", "crs shift")
    assert not shift["ballpark"] and (shift["accuracy"] == 1 or shift["accuracy"] == 2 and "OSTN" in shift["message"])
    shift = alidade.do("crs '+proj=merc +ellps=intl'", "crs shift")
    assert shift["ballpark"] and "100 m" in shift["message"]


def test_islands_beside_the_antimeridian_are_framed_and_selected(alidade):
    alidade.do("open " + write_vector("isles.gpkg", [box(177, -18, 2), box(-179, -18, 2)], epsg=4326), "crs EPSG:3832")
    x0, _, x1, _ = alidade.do("view full")["extent"]
    assert 2.9e6 < x0 < 3.01e6 and 3.67e6 < x1 < 3.8e6
    alidade.do("open " + write_vector("strip.gpkg", [box(-35, 0)], epsg=4326))
    assert alidade.do("select rect -1e6 0 1e6 1e6")["count"] == 0
    assert alidade.do("select rect -2e7 1e5 -1.99e7 2e5")["count"] == 1


def test_a_cloud_is_split_by_the_seam_and_hidden_by_the_horizon(alidade):
    with open("reef.xyz", "w") as file:
        file.writelines(f"{800000 + 1000 * (i % 50)} {8100000 + 1000 * (i // 50)} 0\n" for i in range(2500))
    alidade.do("open reef.xyz --crs EPSG:32760", "crs EPSG:3857")
    counts = []
    for x0, x1 in ((1.999e7, 2.004e7), (-2.004e7, -1.999e7), (-1e7, 1e7)):
        alidade.do("select none", f"view {x0} -1.94e6 {x1} -1.89e6", "frame picture.png")
        counts.append(alidade.do(f"select rect {x0} -3e6 {x1} 0")["count"])
        assert (gdal.Open("picture.png").ReadAsArray()[:3] < 255).any() == (counts[-1] > 0)
    assert sum(counts) == 2500 and min(counts[:2]) > 500
    alidade.do("crs +proj=ortho", "view -7e6 -7e6 7e6 7e6", "frame picture.png", "view 3d 40 0", "frame")
    assert (gdal.Open("picture.png").ReadAsArray()[:3] == 255).all()
    assert "nothing there" in alidade.error("view full")
