"""Reading, indexing and drawing point clouds."""

import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

import las
from support import Alidade, reference

WHITE = "#ffffff"


def compress(path):
    subprocess.run([os.environ.get("COMPRESS_LAS") or pytest.skip("LAZ is off"), path, path[:-1] + "z"], check=True)
    return path[:-1] + "z"


def attributes(program):
    return [row["attributes"] for row in program.do("rows")["rows"]]


def picture(program, options=""):
    program.do("frame picture.png " + options)
    return gdal.Open("picture.png").ReadAsArray()[:3].astype(int)


def coverage(program, options=""):
    return (picture(program, options) != 255).any(axis=0).mean()


def expect(point, form):
    values = {name: point[name].item() for name in point.dtype.names}
    returns, kind = values.pop("returns"), values.pop("class")
    values |= {axis.lower(): (values.pop(axis) + 100000) / 100 for axis in "XYZ"}
    if form < 6:
        return values | {"return_number": returns & 7, "number_of_returns": returns >> 3 & 7,
                         "scan_direction": returns >> 6 & 1, "edge_of_flight_line": returns >> 7,
                         "classification": kind & 31, "synthetic": kind >> 5 & 1, "key_point": kind >> 6 & 1,
                         "withheld": kind >> 7}
    flags = values.pop("flags")
    return values | {"return_number": returns & 15, "number_of_returns": returns >> 4, "classification": kind,
                     "synthetic": flags & 1, "key_point": flags >> 1 & 1, "withheld": flags >> 2 & 1,
                     "overlap": flags >> 3 & 1, "scanner_channel": flags >> 4 & 3, "scan_direction": flags >> 6 & 1,
                     "edge_of_flight_line": flags >> 7, "scan_angle": values["scan_angle"] * 6 / 1000}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("form", range(11))
def test_every_field_of_every_format(editor, rng, form, packed):
    points, random = las.new_points(20, form), np.random.default_rng(rng.getrandbits(32))
    for name in points.dtype.names:
        points[name] = random.integers(-2**31, 2**31, len(points)) * (name != "wave_offset")
    if form > 8:
        points["flags"] &= 0xcf  # LASzip 3.4 mixes up the waveforms of several channels
    path = os.path.abspath(las.write("a.las", points, form, minor=form if form < 2 else None, offset=1000))
    editor.do("open " + (compress(path) if packed else path))
    assert attributes(editor) == [expect(point, form) for point in points]


def test_extra_bytes_are_fields(alidade):
    points = las.new_points(2, 6, [("a", "<i2"), ("skipped", "V3"), ("b", "<f4"), ("c", "u1", 2), ("d", "<i8")])
    points["a"], points["b"], points["c"], points["d"] = [-7, -32768], [0.5, -9], [[1, 2], [3, 4]], [-2**62, 2**62 + 1]
    described = [las.extra_bytes("range", 4, 0b11001, struct.pack("<q", -32768), 0.5, 100), las.extra_bytes("", 0, 3),
                 las.extra_bytes("Intensity", 9, 1, struct.pack("<d", -9)), las.extra_bytes("pair", 11),
                 las.extra_bytes("wide", 8), las.extra_bytes("beyond", 1)]

    def open_with(*parts):
        records = [las.record("LASF_Spec", 4, b"".join(part)) for part in parts]
        return alidade.do("open " + las.write(f"{len(parts)}.las", points, 6, records))

    assert "extra bytes" in open_with(described)["warnings"][0]
    assert list(attributes(alidade)[0])[-1] == "scanner_channel"
    assert "extra bytes" in open_with(described[:1], described[1:5], described[5:])["warnings"][0]
    assert [list(row.items())[-5:] for row in attributes(alidade)] == [
        [("range", 96.5), ("Intensity_2", 0.5), ("pair_1", 1), ("pair_2", 2), ("wide", -2**62)],
        [("range", None), ("Intensity_2", None), ("pair_1", 3), ("pair_2", 4), ("wide", 2**62 + 1)]]


@pytest.mark.parametrize("record, code, warns", [
    (las.geo_keys((1024, 1), (3072, 25832)), "EPSG:25832", False),
    (las.record("LASF_Projection", 2112, reference(2154).ExportToWkt().encode()), "EPSG:2154", False),
    (las.record("LASF_Projection", 2112, b'PROJCS["broken'), None, True),
    (las.record("LASF_Projection", 2112, b"+init=/etc/passwd:1"), None, True),
])
def test_the_crs(editor, record, code, warns):
    reply = editor.do("open " + os.path.abspath(las.write("a.las", las.grid(3), records=[record])))
    assert (reply["layers"][0]["crs"], "warnings" in reply) == (code, warns)


@pytest.mark.parametrize("form, flag, code", [(2, 0, "EPSG:25832"), (2, 16, "EPSG:2154"), (6, 0, "EPSG:2154")])
def test_the_header_chooses_between_keys_and_wkt(editor, form, flag, code):
    records = [las.geo_keys((1024, 1), (3072, 25832)),
               las.record("LASF_Projection", 2112, reference(2154).ExportToWkt().encode())]
    path = las.patch(las.write("a.las", las.grid(3, form), form, records, minor=4), 6, "<H", flag)
    assert editor.do("open " + os.path.abspath(path))["layers"][0]["crs"] == code


def test_the_legacy_count_wins(editor):
    reply = editor.do("open " + os.path.abspath(las.patch(las.write("a.las", las.grid(3), minor=4), 247, "<Q", 500)))
    assert reply["layers"][0]["count"] == 9 and "two different counts" in reply["warnings"][0]


def test_coordinates_are_the_decimals_that_were_meant(alidade):
    points = las.new_points(2)
    points["X"], points["Z"] = [16764, 16765], 16764
    alidade.do("open " + las.write("a.las", points))
    assert alidade.do("select where 'z = 167.64'")["count"] == 2
    assert alidade.do("select rect 100 -1 167.64 1")["count"] == 1


@pytest.mark.parametrize("bounds", [[0] * 6, [1e9, -1e9] * 3, [3, 2] * 3, [float("nan")] * 6])
def test_wrong_bounds_are_replaced(editor, bounds):
    reply = editor.do("open " + os.path.abspath(las.write("a.las", las.grid(10), bounds=bounds)))
    assert "bounds" in reply["warnings"][0]
    assert editor.do("view full")["extent"] == pytest.approx([0.5, 0.5, 9.5, 9.5], abs=1)


def test_no_points(alidade):
    reply = alidade.do("open " + las.write("a.las", las.new_points(0)))
    assert reply["layers"][0]["count"] == 0 and "no points" in reply["warnings"][0]
    assert coverage(alidade) == 0 and alidade.do("style preset class", "filter 'z > 0'")["count"] == 0


@pytest.mark.parametrize("brightest, dark", [(255, "#000064"), (65535, "#000000")])
def test_the_depth_of_colours_is_that_of_the_whole_file(alidade, brightest, dark):
    points = las.grid(510)
    points["blue"][1000:], points["red"][-1] = 100, brightest
    alidade.do("open " + las.write("a.las", points))
    for x, color in (200, dark), (509, "#ff00" + dark[-2:]):
        assert alidade.do(f"view {x} {x} {x + 1} {x + 1}") and alidade.colors((50, 50)) == [color]


def test_tiles_are_one_layer(alidade):
    os.mkdir("survey")
    first, second = las.grid(10, 0), las.grid(5, 7)
    second["X"] += 1000
    second["red"] = 65535
    las.write("survey/b.las", second, 7, offset=10)
    las.write("survey/a.las", first, 0)
    for line in "open survey", "open-tiles survey/b.las survey/a.las survey/b.las":
        assert [(layer["name"], layer["count"]) for layer in alidade.do(line)["layers"]] == [("survey", 125)]
        assert alidade.column("red") == [None] * 100 + [65535] * 25
        assert alidade.do("view 20 10 21 11", "pick 50 50")["hits"][0]["fid"] == 100
        alidade.do("remove")
    for name, code in ("c", 25832), ("d", 25833):
        las.write(f"survey/{name}.las", first, 0, [las.geo_keys((1024, 1), (3072, code))])
    assert "d.las is in" in alidade.error("open survey")
    os.truncate("survey/b.las", 400)
    assert "b.las: It is cut off" in alidade.error("open survey")


@pytest.mark.parametrize("name, text, last", [
    ("a.xyz", "1 2 3\n 4.25\t-5e1  6.123456789012", {"x": 4.25, "y": -50, "z": 6.123456789012}),
    ("a.xyz", "//X,Y,Z,R,G,B\r\n1,2,3,4,5,6\r\n\r\n", {"x": 1, "y": 2, "z": 3, "red": 4, "green": 5, "blue": 6}),
    ("a.pts", "1\n1 2 3 -40 7 8 9\n", {"x": 1, "y": 2, "z": 3, "red": 7, "green": 8, "blue": 9, "intensity": -40}),
    ("a.xyz", "1 2 3 0.5 0 -1\n", {"x": 1, "y": 2, "z": 3, "field_4": 0.5, "field_5": 0, "field_6": -1}),
    ("a.csv --cloud", '\ufeffname;Class;Northing;Easting;Height\n"a;b";2;1,5;2;3\nc;;4;5;6\nd;1;?;1;1\n',
     {"x": 5, "y": 4, "z": 6, "classification": None}),
    ("a.csv --x b --y a --z c", "a,b,c,z\n1,2,3,4\n", {"x": 2, "y": 1, "z": 3, "z_2": 4}),
])
def test_text(editor, name, text, last):
    Path(name.split()[0]).write_text(text)
    assert editor.do("open " + os.path.abspath(name))["layers"][0]["kind"] == "cloud"
    assert attributes(editor)[-1] == last
    assert editor.do("select rect {x} {y} {x} {y}".format(**last))["count"] == 1


def test_a_table_is_no_cloud_unless_asked(alidade):
    Path("a.csv").write_text("x,y,z\n1,2,3\n")
    Path("b.xyz").write_text("one\ntwo\n")
    assert alidade.do("open a.csv")["layers"][0]["kind"] == "vector" and "three numbers" in alidade.error("open b.xyz")


def test_presets_and_class_switches(alidade):
    points = las.grid(10)
    points["class"], points["Z"] = np.where(points["X"] < 500, 2, 6), points["Y"]
    alidade.do("open " + las.write("a.las", points), "view 0 0 10 10")
    legend = alidade.do("style preset class")["legend"]
    assert [entry["label"] for entry in legend] == ["2 Ground", "6 Building"]
    assert alidade.colors((15, 45), (85, 45)) == [entry["color"] for entry in legend]
    assert alidade.do("filter '(y < 2) OR (y > 5)'", "class hide 2", "class hide 7")["count"] == 35
    assert alidade.colors((15, 45), (85, 45)) == [WHITE, legend[1]["color"]]
    assert alidade.do("class show 2")["count"] == 70
    alidade.do("filter none", "style preset height")
    assert alidade.colors((5, 95), (5, 5)) == ["#440154", "#fde725"]
    alidade.do("style classes 'x + y' --breaks 10 --colors #ff0000,#0000ff")
    assert alidade.colors((45, 65), (45, 45)) == ["#ff0000", "#0000ff"]
    assert alidade.do("select fid 0") and alidade.colors((5, 95)) == ["#ffc70d"]
    assert "no colours" in alidade.error("style preset rgb")


def test_points_close_their_gaps_and_are_shaded_behind_an_edge(alidade):
    points = las.grid(25)
    points["Z"] = (points["X"] > 1200) * 2000
    alidade.do("open " + las.write("a.las", points), "view 0 0 25 25", "style single #808080")
    assert (picture(alidade) == 128).all()
    alidade.do("open " + las.write("b.las", las.grid(85)), "view 0 0 85 85")
    assert coverage(alidade) == 1
    alidade.do("remove", "view 0 0 25 25")
    alidade.do("style points --shading always")
    red = picture(alidade)[0, 50]
    assert (red[:40] == 128).all() and red[40:50].min() < 80 and (red[50:] == 128).all()
    assert alidade.do("style points --size 0.25") and coverage(alidade) < 0.6


@pytest.mark.parametrize("full_detail", [False, True])
def test_a_large_view_is_whole_and_picks_what_it_shows(rng, full_detail):
    points = las.grid(700)
    points["red"], points["green"] = points["X"] // 100 % 250, points["Y"] // 100 % 250
    program = Alidade(**{"ALIDADE_FULL_DETAIL": "1"} if full_detail else {})
    program.do("open " + las.write("a.las", points), "size 1400 1400", "view 0 0 700 700")
    colors = picture(program)
    assert (colors[2] == 0).all()
    for x, y in ((rng.randrange(1400), rng.randrange(1400)) for _ in range(20)):
        found = program.do(f"pick {x} {y}")["hits"][0]["attributes"]
        assert [found["red"], found["green"]] == list(colors[:2, y, x])
        assert (found["x"], found["y"]) == pytest.approx((x / 2, 700 - y / 2), abs=1.5)
    program.do("new other point")
    assert (picture(program) == colors).all()
    assert program.finish() == 0


def test_a_reprojected_cloud_is_picked_in_place(alidade):
    points = las.new_points(3)
    points["X"], points["Y"] = [-9000, 0, 9000], [0, 6000, -3000]
    alidade.do(f"open {las.write('a.las', points)} --crs EPSG:4326", "crs EPSG:3857")
    assert alidade.do("view -100000 8299738 100000 8499738", "pick 50 50")["hits"][0]["fid"] == 1


@pytest.fixture(scope="module")
def large():
    """Enough for a sample to come first, for levels of detail, and for the cache."""
    points = las.grid(1300)
    points["Z"] = np.arange(len(points)) * 7919 % 100
    points["Z"][1_234_567], points["class"][777_777] = 900, 18
    return points


def list_cache():
    return sorted(Path("CACHE/alidade/clouds").iterdir())


@pytest.mark.parametrize("packed", [False, True])
def test_a_large_cloud(alidade, large, rng, packed):
    path = las.write("a.las", large)
    alidade.do("open " + (compress(path) if packed else path), "view 0 0 1300 1300")
    assert coverage(alidade, "--first") > 0.5 and coverage(alidade) == 1
    assert alidade.do("pick 66 26")["hits"][0]["fid"] == 1_234_567
    for row in [0, len(large) - 1, *rng.sample(range(len(large)), 3)]:
        y, x = divmod(row, 1300)
        hit = alidade.do(f"view {x} {y} {x + 1} {y + 1}", "pick 50 50")["hits"][0]
        assert (hit["fid"], hit["attributes"]["z"]) == (row, pytest.approx(large["Z"][row] / 100))
    alidade.do("view 0 0 1300 1300", "filter 'classification = 18'")
    assert [hit["fid"] for hit in alidade.do("pick 29 53")["hits"]] == [777_777] and coverage(alidade) < 0.003


def test_the_cache_is_checked_and_bounded(large):
    def find_highest(path, **environment):
        program = Alidade(**environment)
        fid = program.do("size 10 10", "open " + path, "frame", "view -1e6 -1e6 1e6 1e6", "pick 5 4")["hits"][0]["fid"]
        assert program.finish() == 0
        return fid

    assert find_highest(las.write("a.las", large)) == 1_234_567
    [kept] = list_cache()
    inode, times = kept.stat().st_ino, os.stat("a.las")
    assert find_highest("a.las") == 1_234_567 and [path.stat().st_ino for path in list_cache()] == [inode]
    with open(kept, "r+b") as file:
        file.seek(-4000, os.SEEK_END)
        file.write(b"\xff" * 4000)
    assert find_highest("a.las") == 1_234_567
    las.write("a.las", np.roll(large, 1))
    os.utime("a.las", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert find_highest("a.las") == 1_234_568 and list_cache() == [kept]
    os.rename("a.las", "b.las")
    assert find_highest("b.las", ALIDADE_CACHE_MB="50") == 1_234_568
    assert len(list_cache()) == 1 and not kept.exists()
    assert sorted(os.listdir()) == ["CACHE", "CONFIG", "DATA", "STATE", "b.las"]


def test_a_file_that_changes_while_it_is_open(alidade):
    alidade.do("open " + las.write("a.las", las.grid(100)), "frame")
    os.replace(las.write("other.las", las.grid(2)), "a.las")
    assert alidade.do("select where 'x > 50'")["count"] == 5000
    alidade.do("open " + las.write("b.las", las.grid(100)), "frame")
    os.truncate("b.las", 1000)
    assert "cut it short" in alidade.error("select where 'x > 50'")
    assert coverage(alidade) > 0.5 and alidade.do("pick 50 50")["hits"]


def test_aggregates_of_more_points_than_are_sorted_at_once(alidade):
    points = las.new_points(4_400_000, 0)
    points["Z"], points["intensity"][::2] = np.arange(len(points)) % 1000, 7
    points["user_data"][:3] = 1
    alidade.do("open " + las.write("a.las", points, 0))
    condition = "median(intensity) = 3.5 AND median(user_data) = 0 AND abs(median(z) - 4.995) < 1e-9"
    assert alidade.do(f"filter '{condition}'")["count"] == len(points)


@pytest.mark.parametrize("form", [3, 7])
def test_damaged_compressed_points_open_or_are_refused(editor, rng, form):
    points = las.grid(20, form)
    sound = Path(compress(las.write("a.las", points, form))).read_bytes()
    for _ in range(40):
        damaged = bytearray(sound)
        damaged[rng.randrange(94, len(sound))] = rng.choice([0, 1, 127, 255])
        Path("b.laz").write_bytes(damaged)
        reply = editor.attempt("open " + os.path.abspath("b.laz"))
        assert editor.do("frame", "remove") if reply["ok"] else "“b.laz”" in reply["error"]
    Path("b.laz").write_bytes(sound[:-40])
    assert "cut off" in editor.error("open " + os.path.abspath("b.laz"))


@pytest.mark.parametrize("keys, metres", [([], 1), ([(4099, 9002)], 0.3048), ([(4096, 6360)], 1200 / 3937)])
def test_heights_in_another_unit_stand_right_in_3d(editor, keys, metres):
    points = las.new_points(2)
    points["Z"][1] = 3000
    path = las.write("a.las", points, records=[las.geo_keys((1024, 1), (3072, 25832), *keys)])
    editor.do("open " + os.path.abspath(path), "crs EPSG:25832", "view -50 -50 50 50", "view 3d 70 0 0 0 0 1")
    place = editor.do(f"project 0 0 {30 * metres}")
    hits = editor.do(f"pick {int(place['px'])} {int(place['py'])}")["hits"]
    editor.do("view 0 0 1 1")
    assert (hits[0]["fid"], hits[0]["attributes"]["z"]) == (1, 30)
