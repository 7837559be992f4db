"""Rasters: where their cells are drawn, and in which colours."""

import math

import numpy as np
import pytest
from osgeo import gdal, osr

from support import reference, write_raster

WHITE = 255


def picture(alidade):
    alidade.do("frame picture.png")
    return gdal.Open("picture.png").ReadAsArray()[:3].astype(int)


def write_world(path, west):
    """Red counts the columns and green the rows."""
    rows, columns = np.mgrid[:90, :180]
    write_raster(path, np.array([columns, rows, 0 * rows]), gdal.GDT_Byte)
    dataset = gdal.Open(path, gdal.GA_Update)
    dataset.SetGeoTransform((west, 2, 0, 90, 0, -2))
    dataset.SetSpatialRef(reference(4326))
    return path


def unproject(definition, x, y):
    system = osr.SpatialReference()
    system.SetFromUserInput(definition)
    system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    places = osr.CoordinateTransformation(system, reference(4326)).TransformPoints(np.c_[x.ravel(), y.ravel()])
    gdal.PopErrorHandler()
    return np.array(places).T[1::-1].reshape(2, *x.shape)


def test_each_pixel_shows_its_cell_in_any_projection(alidade):
    alidade.do("size 400 400")
    y, x = np.mgrid[3:400:7, 3:400:7]
    for west, definition, reach in [(-180, "EPSG:3413", 6e6), (0, "EPSG:3832", 6e6),
                                    (-180, "+proj=ortho +lat_0=30 +lon_0=170 +R=6371000", 7e6)]:
        alidade.do("open " + write_world(f"{reach}{west}.tif", west), f"crs '{definition}'",
                   f"view {-reach} {-reach} {reach} {reach}")
        shown = picture(alidade)[:, y, x]
        is_right = np.zeros(x.shape, bool)
        for dx, dy in [(0.5, 0.5), (0.15, 0.15), (0.15, 0.85), (0.85, 0.15), (0.85, 0.85)]:
            lon, lat = unproject(definition, (x + dx - 200) * reach / 200, (200 - y - dy) * reach / 200)
            with np.errstate(invalid="ignore"):
                is_right |= np.where(np.isfinite(lon), (shown[0] == (lon - west) % 360 // 2)
                                     & (shown[1] == (90 - lat) // 2), shown[2] == WHITE)
        # Where cells are narrower than a pixel, at a pole or the horizon, they blend.
        is_exempt = (shown[2] == 0) & ((abs(lat) > 80) | ("ortho" in definition) & (np.hypot(x - 200, y - 200) > 100))
        assert (is_right | is_exempt).all(), definition
        alidade.do("remove")


def test_styles_follow_the_values(alidade):
    low = np.tile(np.arange(1.0, 11), (10, 1))
    alidade.do("open " + write_raster("a.tif", np.array([1e12 + low, low, 3 * low]), gdal.GDT_Float64),
               "view 0 0 100 100")
    cells = [(5 + 10 * n, 50) for n in (0, 3, 4, 9)]
    alidade.do("style classes band1 --breaks 1000000000005 --colors #ff0000,#0000ff")
    assert alidade.colors(*cells) == ["#ff0000", "#ff0000", "#0000ff", "#0000ff"]
    alidade.do("style stretch band2 --range 1,10")
    assert alidade.colors(*cells) == ["#000000", "#555555", "#717171", "#ffffff"]
    alidade.do("style stretch --bands 3,2,1 --stretch full")
    assert alidade.colors(*cells) == ["#000000", "#555555", "#717171", "#ffffff"]
    legend = alidade.do("style categories 'band3 > 14'")["legend"]
    assert alidade.colors(*cells) == [legend[n]["color"] for n in (0, 0, 1, 1)]
    alidade.do("style ramp '(band3 - band2) / (band3 + band2)' --range 0,0.5 --colors #ff0000,#00ff00")
    assert alidade.colors(*cells) == ["#00ff00"] * 4

    assert "band4" in alidade.error("style ramp band4")
    assert "no band 7" in alidade.error("style stretch --bands 1,2,7")
    assert "no palette" in alidade.error("style palette")
    alidade.do("save-project a.alidade", "open a.alidade")
    assert alidade.colors(*cells) == ["#00ff00"] * 4


def test_a_hillshade_is_gdals_and_has_no_seams(alidade):
    y, x = np.mgrid[:600, :600]
    write_raster("a.tif", np.array([np.sin(x / 9) + np.cos(y / 13)]), gdal.GDT_Float32)
    alidade.do("size 600 600", "open a.tif", "view 0 0 100 100", "style hillshade --azimuth 250")
    expected = gdal.DEMProcessing("", "a.tif", "hillshade", format="MEM", alg="ZevenbergenThorne", azimuth=250)
    assert abs(picture(alidade)[0] - expected.ReadAsArray())[1:-1, 1:-1].max() <= 2


def test_fine_stripes_turn_grey_and_masks_are_clear(alidade):
    stripes = np.tile(np.arange(1500) % 2 * 200, (1500, 1))
    write_raster("a.tif", np.array([stripes] * 3), gdal.GDT_Byte)
    dataset = gdal.Open("a.tif", gdal.GA_Update)
    dataset.CreateMaskBand(gdal.GMF_PER_DATASET)
    dataset.GetRasterBand(1).GetMaskBand().WriteArray(np.tile(np.arange(1500) < 750, (1500, 1)).T * 255)
    dataset = None
    alidade.do("size 330 330", "open a.tif", "view 0 0 100 100")
    shown = picture(alidade)
    assert abs(shown[:, :160] - 100).max() <= 12 and (shown[:, 170:] == WHITE).all()
    assert alidade.do("pick 100 200")["hits"] == []


def test_control_points_bend_a_raster_with_a_palette(alidade):
    dataset = gdal.GetDriverByName("GTiff").Create("a.tif", 10, 10)
    dataset.WriteArray(np.arange(100).reshape(10, 10))
    table = gdal.ColorTable()
    for n in range(100):
        table.SetColorEntry(n, (n, 0, 0))
    dataset.GetRasterBand(1).SetColorTable(table)
    points = [(10 * x + y * y / 8, 100 - 9 * y, x, y) for x in (0.5, 4.5, 7.5) for y in (0.5, 4.5, 9.5)]
    dataset.SetGCPs([gdal.GCP(x, y, 0, column, row) for x, y, column, row in points], reference(3857))
    dataset = None
    alidade.do("open a.tif", "view 0 0 100 100")
    assert alidade.colors(*[(int(x), int(100 - y)) for x, y, _, _ in points]) == [
        f"#{10 * int(row) + int(column):02x}0000" for _, _, column, row in points]


@pytest.mark.skipif(gdal.GetDriverByName("netCDF") is None, reason="needs GDAL's NetCDF driver")
def test_each_netcdf_variable_is_a_layer_but_no_vrt_reaches_one(alidade):
    gdal.Translate("a.nc", write_raster("a.tif", np.arange(8).reshape(2, 2, 2), gdal.GDT_Int16))
    assert [hit["values"] for hit in alidade.do("open a.nc", "pick 25 25")["hits"]] == [[0], [4]]
    gdal.Translate("a.vrt", 'NETCDF:"a.nc":Band1')
    assert "could not be opened" in alidade.error("open a.vrt")


def test_heights_give_a_profile_and_a_ground(alidade):
    heights = np.array([np.tile(100 + np.arange(100) / 2, (100, 1))])
    alidade.do("open " + write_raster("a.tif", heights, gdal.GDT_Float32))
    reply = alidade.do("profile 'LINESTRING (10.5 50, 90.5 50)' --points")
    assert (reply["low"], reply["high"]) == (105, 145)
    assert all(math.isclose(step["height"], 105 + step["distance"] / 2, abs_tol=0.26) for step in reply["heights"])

    alidade.do("raster --ground on", "view 3d 60 0 50 50 125 1")
    assert alidade.do("pick 50 50")["hits"][0]["values"] == [pytest.approx(125, abs=1)]
    assert alidade.colors((50, 50))[0] < "#909090"
