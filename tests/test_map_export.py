import os
import re
import resource
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

import las
from support import BARE_DESKTOP, PROGRAM, Alidade, becomes, box, find_windows, write_raster, write_vector, xdotool

# Cairo's PDF writer loses its own copy of each image pattern.
FOR_PDF = {"ASAN_OPTIONS": "detect_leaks=0"}


def render(*arguments, **options):
    return subprocess.run([PROGRAM, "render", *arguments], capture_output=True, text=True, **options)


def pixels(path):
    return gdal.Open(path).ReadAsArray()


def test_a_geotiff_puts_each_feature_in_its_place_across_tiles(alidade):
    write_vector("squares.gpkg", [box(1000, 2000, 40), box(3960, 2020, 40)], epsg=25832)
    alidade.do("open squares.gpkg", "style single #ff0000", "select all", "size 750 15", "view 1000 2000 4000 2060")
    assert alidade.do("export-map map.tif --width 3000 --dpi 144") == {"ok": True, "width": 3000, "height": 60}
    picture = gdal.Open("map.tif")
    assert picture.GetGeoTransform() == pytest.approx((1000, 1, 0, 2060, 0, -1))
    assert picture.GetSpatialRef().GetAuthorityCode(None) == "25832"
    assert picture.GetMetadataItem("TIFFTAG_XRESOLUTION") == "144"
    bands = picture.ReadAsArray()
    assert [bytes(bands[:, y, x]).hex() for x, y in [(36, 24), (2964, 36), (44, 24), (2964, 44)]] == \
        ["ff0000", "ff0000", "ffffff", "ffffff"]
    alidade.do("export-map map.png --width 3000 --dpi 144")
    assert np.array_equal(pixels("map.png"), bands)


def test_a_raster_has_no_seams(alidade, rng):
    cells = np.array([[[rng.randrange(255) for _ in range(50)] for _ in range(50)]] * 3)
    write_raster("noise.tif", cells, gdal.GDT_Byte)
    alidade.do("open noise.tif", "size 750 30", "view 0 96 100 100", "export-map map.png --dpi 384")
    assert np.array_equal(pixels("map.png"), cells[:, :2].repeat(60, axis=1).repeat(60, axis=2))


def test_a_cloud_keeps_the_detail_that_a_slow_screen_gives_up(alidade):
    points = las.grid(200)
    points["red"] = np.arange(len(points)) * 7919 % 250
    alidade.do("open " + las.write("a.las", points), "size 1500 1500", "view 0 0 200 200", "export-map map.png")
    edges = np.nonzero(np.diff(pixels("map.png")[0].astype(int)))[1]
    assert 0.3 < (edges % 2).mean() < 0.7, "cells of two pixels would put all edges between the same columns"


def test_a_pdf_has_its_size_and_real_text():
    alidade = Alidade(**FOR_PDF)
    alidade.do("size 100 100")
    alidade.fill("towns point", "POINT(0 0)")
    alidade.do("labels \"'Ж'\"", "size 400 300", "view -200 -150 200 150")
    alidade.do("export-map map.pdf --dpi 192 --title Ω --legend --scale-bar")
    assert alidade.finish() == 0
    document = Path("map.pdf").read_bytes()
    for stream in re.findall(rb"stream\n(.*?)\nendstream", document, re.S):
        document += zlib.decompress(stream) if stream.startswith(b"x") else b""
    assert re.search(rb"/MediaBox \[ ?0 0 300 225 ?\]", document) and b"/Width 800" in document
    assert b"<0416>" in document and b"<03a9>" in document.lower()


def test_refusals_leave_the_folder_as_it_was(alidade):
    write_raster("photo.tif", np.zeros((1, 4, 4)), gdal.GDT_Byte)
    Path("old.png").write_text("precious")
    os.symlink("photo.tif", "link.tif")
    assert "layer" in alidade.error("export-map map.png")
    alidade.do("open photo.tif", "size 400 300")
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    assert "is open" in alidade.error("export-map link.tif --replace")
    assert "--replace" in alidade.error("export-map old.png")
    assert ".png, .tif or .pdf" in alidade.error("export-map map.gpkg")
    assert "nowhere" in alidade.error("export-map nowhere/map.png")
    assert "at most 32000" in alidade.error("export-map map.png --height 30000")
    assert "not a vector layer" in alidade.error("labels")
    alidade.do("view 3d 40 0")
    assert "georeferenced" in alidade.error("export-map map.tif")
    assert "at most 8192" in alidade.error("export-map map.png --width 9000")
    assert before == {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_render_draws_files_and_projects(alidade):
    write_vector("squares.gpkg", [box(0, 0, 100)], name="squares")
    assert render("squares.gpkg", "-o", "a.tif", "--size=200x100", "--extent=-100,0,100,100").returncode == 0
    assert gdal.Open("a.tif").GetGeoTransform() == (-100, 1, 0, 100, 0, -1)
    assert pixels("a.tif")[:, 50, 50].min() == 255 > pixels("a.tif")[:, 50, 150].max()
    alidade.do("open squares.gpkg", "style single #0000ff", "labels \"'Square'\"", "size 200 100", "view 0 0 200 100")
    alidade.do("save-project map.alidade", "export-map expected.png")
    assert render("map.alidade", "-o", "b.png", "--size", "200x100").returncode == 0
    assert np.array_equal(pixels("b.png"), pixels("expected.png"))
    assert render("squares.gpkg", "-o", "c.png", "--size", "99999x1").returncode == 2
    assert render("missing.gpkg", "-o", "c.png").returncode == 1 and not Path("c.png").exists()


@pytest.mark.parametrize("name", ["map.png", "map.tif", "map.pdf"])
def test_a_failed_export_keeps_the_former_picture(name):
    write_vector("squares.gpkg", [box(0, 0, 100)])
    Path(name).write_text("former")
    result = render("squares.gpkg", "-o", name, "--size=300x200", "--title=A title", "--legend",
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
                    env=os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"} | (FOR_PDF if name == "map.pdf" else {}))
    assert result.returncode == 1 and result.stderr.splitlines()[-1].startswith("alidade: ")
    assert Path(name).read_text() == "former" and not list(Path().glob(".*alidade*"))


def test_the_dialog_writes_the_file_that_is_named_and_closes(display):
    window = Alidade("--window", DISPLAY=display, **BARE_DESKTOP)
    window.do("open " + write_vector("a.gpkg", [box(0, 0, 100)]), "labels", "size 300 200", "frame")

    def press(n_windows, keys):
        becomes(lambda: len(find_windows(display)), n_windows)
        xdotool(display, f"windowfocus --sync {find_windows(display)[-1]} {keys}")

    press(1, "key ctrl+p")
    press(2, "sleep 0.2 key alt+e")
    press(3, f"sleep 0.3 key ctrl+a type {Path('map').absolute()}")
    press(3, "key Return")
    becomes(lambda: len(find_windows(display)), 1)
    assert pixels("map.png").shape == (3, 400, 600)
    assert window.finish() == 0
