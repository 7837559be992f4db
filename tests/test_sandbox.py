"""Only for the Flatpak, which "./dev flatpak-test" installs. The other tests run in it too."""

import os
import subprocess

from support import Alidade, box, write_vector


def test_it_has_just_the_documented_permissions():
    listing = subprocess.check_output(["flatpak", "--user", "info", "--show-permissions", os.environ["ALIDADE_APP_ID"]])
    granted = dict(line.split("=") for line in listing.decode().split("\n\n")[0].splitlines()[1:])
    del granted["unset-environment"]
    assert {kind: set(names.strip(";").split(";")) - {"x11"} for kind, names in granted.items()} == {
        "shared": {"ipc"}, "sockets": {"wayland", "fallback-x11"}, "devices": {"dri"}, "filesystems": {"host"}}


def test_the_hosts_environment_does_not_hide_the_data_of_proj_and_gdal():
    program = Alidade(PROJ_DATA="/nowhere", PROJ_LIB="/nowhere", GDAL_DATA="/nowhere", GDAL_SKIP="ESRI Shapefile,GPKG")
    layer, = program.do("open " + write_vector("a.shp", [box(500_000)], epsg=32631))["layers"]
    assert layer["crs"] == "EPSG:32631"
    assert program.do("crs EPSG:4326", "size 100 100", "view 3 0 3.00008 0.00008", "pick 50 50")["hits"]
    assert program.finish() == 0


def test_the_bundle_has_the_translations():
    program = Alidade(LC_ALL="zh_CN.UTF-8")
    assert "图层" in program.error("save")
    assert program.finish() == 1
