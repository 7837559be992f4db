"""Profiles of clouds, and snapping to their points."""

import numpy as np
import pytest

from clouds import classify, places, scatter, write


def fids(reply):
    return [point["fid"] for point in reply["points"]]


@pytest.fixture
def grid(alidade):
    records = classify(scatter(10_000), np.s_[::2], 2)
    alidade.do("open " + write("a.las", records))
    return places(records).T


def test_a_profile_has_the_points_of_its_corridor(alidade, grid):
    x, y, z = grid
    along, across = (x - 10.25) * 0.6 + (y - 20.1) * 0.8, (y - 20.1) * 0.6 - (x - 10.25) * 0.8
    inside = (along >= 0) & (along <= 50)
    reply = alidade.do("profile 'LINESTRING (10.25 20.1,40.25 60.1)' --width 3.01 --points")
    rows = np.flatnonzero(inside & (abs(across) < 1.505))
    assert fids(reply) == list(rows) and (reply["count"], reply["length"]) == (len(rows), pytest.approx(50))
    assert np.allclose([(point["distance"], point["height"]) for point in reply["points"]], np.c_[along, z][rows])
    assert (reply["low"], reply["high"]) == pytest.approx((z[rows].min(), z[rows].max()))
    assert fids(alidade.do("profile step --points")) == list(np.flatnonzero(inside & (abs(across - 3.01) < 1.505)))
    assert alidade.do("profile step -1", "profile --width 1000")["count"] == inside.sum()


def test_a_line_may_bend(alidade, grid):
    reply = alidade.do("profile 'LINESTRING (0 0,10 0,10 5)' --width 0.5 --points")
    assert [point["distance"] for point in reply["points"]] == pytest.approx(range(16))


def test_it_follows_style_filter_edits_and_visibility(alidade, grid):
    alidade.do("profile 'LINESTRING (0 0,3 0)' --width 1")
    legend = alidade.do("style categories classification")["legend"]
    assert [point["color"] for point in alidade.do("profile --points")["points"]] == [
        legend[i]["color"] for i in (1, 0, 1, 0)]
    assert fids(alidade.do("filter 'classification = 2'", "select fid 0", "delete", "profile --points")) == [2]
    assert alidade.do("hide", "profile")["count"] == 0
    assert "no cloud" in alidade.error("select profile 'POLYGON ((0 0,1 0,1 1,0 0))'")


def test_an_area_selects_all_points_although_fewer_are_kept(alidade):
    records = scatter(300_000)
    x, y, z = places(records).T
    reply = alidade.do("open " + write("a.las", records), "profile 'LINESTRING (50 0,50 3000)' --width 200")
    assert reply["count"] == len(records)
    area = "'POLYGON ((100.5 0,2000.5 0,2000.5 19.005,100.5 0.005,100.5 0))'"
    wanted = (y > 100.5) & (y < 2000.5) & (z <= (y - 100.5) / 100 + 0.005)
    assert abs(alidade.do("select profile " + area)["count"] - wanted.sum()) <= (
        abs(z - (y - 100.5) / 100 - 0.005) < 1e-9).sum()
    assert alidade.do(f"select profile {area} --remove")["count"] == 0


def test_lengths_are_metres_on_a_map_in_degrees(alidade):
    alidade.do("open --crs EPSG:3857 " + write("a.las", scatter(10_000)), "crs EPSG:4326")
    reply = alidade.do(f"profile 'LINESTRING ({-0.5 / 111319.49} 0,{49.5 / 111319.49} 0)' --width 3")
    assert (reply["length"], reply["count"]) == (pytest.approx(50, abs=0.01), 100)
    alidade.do("crs EPSG:3857")
    assert "no profile" in alidade.error("profile")


def test_nonsense_is_refused(alidade, grid):
    assert "no profile" in alidade.error("profile step")
    assert "two different" in alidade.error("profile 'LINESTRING (1 1,1 1)'")
    assert "more than 0" in alidade.error("profile 'LINESTRING (1 1,2 1)' --width 0")
    assert "LINESTRING" in alidade.error("profile 'POINT (1 1)'")


def test_tools_snap_to_the_points_that_show(alidade, grid):
    x, y, z = grid
    alidade.do("view 10 10 15 15")
    assert alidade.do("snap 43 58") == {"ok": True, "x": x[1212], "y": y[1212], "z": z[1212], "kind": "vertex"}
    for hiding, showing in ("filter 'x <> 12'", "filter none"), ("hide", "show"), ("snap-target off", "snap-target on"):
        assert alidade.do(hiding, "snap 43 58")["kind"] == "none"
        alidade.do(showing)
    alidade.do("new lines linestring", "add 'LINESTRING (12.4 0,12.4 20)'")
    assert alidade.do("snap 43 58")["kind"] == "segment"


def test_of_points_above_each_other_the_highest_is_snapped_to(alidade):
    records = scatter(50)
    records[:, :8] = 0
    alidade.do("open " + write("a.las", records), "view -5 -5 5 5")
    assert alidade.do("snap 52 52")["z"] == places(records)[:, 2].max()
