"""Base maps, from a server on loopback."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlparse

import numpy as np
import pytest
from osgeo import gdal

from support import becomes, write_raster

REACH = 20037508.342789244
WORLD = f"view {-REACH} {-REACH} {REACH} {REACH}"
QUARTERS = (100, 100), (400, 100), (100, 400), (400, 400)


def make_tile(*color):
    dataset = gdal.GetDriverByName("MEM").Create("", 256, 256, 3)
    dataset.WriteArray(np.full((256, 256, 3), color).T)
    path = f"{threading.get_ident()}.png"
    gdal.GetDriverByName("PNG").CreateCopy(path, dataset)
    return Path(path).read_bytes()


class Handler(BaseHTTPRequestHandler):
    """A tile's colour is its level, column and row."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        address = urlparse(self.path)
        kind, *numbers = address.path.strip("/").split("/")
        if kind == "wms":
            west, _, east, north = map(float, parse_qs(address.query)["BBOX"][0].split(","))
            numbers = 9, round((west + REACH) / (east - west)), round((REACH - north) / (east - west))
        if kind == "slow":
            self.server.release.wait(20)
        body = make_tile(*map(int, numbers))
        is_faulty = kind == "faulty" and numbers[1] == "1"
        self.send_response(404 if is_faulty and numbers[2] == "0" else 200)
        self.end_headers()
        self.wfile.write(body[:200] if is_faulty else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.release = [], threading.Event()
    server.address = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.release.set()
    server.shutdown()
    server.server_close()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_tiles_are_fetched_once_and_only_with_consent(alidade, server):
    expected = ["#010000", "#010100", "#010001", "#010101"]
    alidade.do("size 512 512", f"base-map {server.address}/xyz/{{z}}/{{x}}/{{y}} --attribution Someone", WORLD)
    assert alidade.colors(*QUARTERS) == expected
    assert len(server.requests) == 4 and all(agent.startswith("Alidade/") for _, agent in server.requests)
    alidade.do("save-project a.alidade", "open a.alidade", "connect")
    assert alidade.colors(*QUARTERS) == expected and len(server.requests) == 4

    shutil.rmtree("CACHE/alidade/tiles")
    assert "127.0.0.1" in alidade.do("open a.alidade")["layers"][0]["problem"]
    assert "127.0.0.1" in alidade.error("reload")
    assert alidade.colors(*QUARTERS) == ["#ffffff"] * 4 and len(server.requests) == 4

    alidade.do("connect", "export-map map.png --width 512")
    assert gdal.Open("map.png").ReadAsArray()[2, :50, 400:].max() > 200  # the card with the attribution
    assert "base map" in alidade.error("export-map large.png --width 5000")


def test_a_wms_is_asked_for_each_tile_and_bad_tiles_stay_clear(alidade, server):
    alidade.do("size 512 512", f"base-map {server.address}/wms?key=1&REQUEST=GetCapabilities --layers a,b", WORLD)
    assert alidade.colors(*QUARTERS) == ["#090000", "#090100", "#090001", "#090101"]
    query = parse_qs(urlparse(server.requests[0][0]).query)
    assert (query["key"], query["REQUEST"], query["LAYERS"]) == (["1"], ["GetMap"], ["a,b"])

    alidade.do("remove", f"base-map {server.address}/faulty/{{TileMatrix}}/{{TileCol}}/{{TileRow}}", WORLD)
    assert len(alidade.do("frame")["warnings"]) == 1
    assert alidade.colors(*QUARTERS) == ["#010000", "#ffffff", "#010001", "#ffffff"]
    assert len(list(Path("CACHE/alidade/tiles").iterdir())) == 4 + 2

    assert "{z}" in alidade.error(f"base-map {server.address}/xyz")
    assert "https://" in alidade.error("base-map file:///{z}/{x}/{y}")


def test_a_slow_server_holds_nothing_up(alidade, server):
    alidade.do("size 512 512", "open " + write_raster("a.tif", np.full((1, 2, 2), 7), gdal.GDT_Byte),
               f"base-map {server.address}/slow/{{z}}/{{x}}/{{y}} --max-zoom 3", "view 3d 30 0")
    # In 3D a click draws every layer, which sets the fetching going.
    for _ in range(2):
        assert alidade.do("pick 256 256")["hits"] == [{"layer": "a", "values": [7]}]
        becomes(lambda: len(server.requests), 2)
    assert alidade.finish() == 0
    alidade.process.stdin = None


def test_no_file_reaches_a_server(alidade, server):
    for source in "/vsicurl/{}/xyz/0/0/0", "{}/xyz/0/0/0", 'NETCDF:"{}/xyz/0/0/0":v':
        Path("a.vrt").write_text('<VRTDataset rasterXSize="9" rasterYSize="9"><VRTRasterBand dataType="Byte" band="1">'
                                 f"<SimpleSource><SourceFilename>{source.format(server.address)}</SourceFilename>"
                                 "</SimpleSource></VRTRasterBand></VRTDataset>")
        assert "could not be opened" in alidade.error("open a.vrt")
    assert server.requests == []
