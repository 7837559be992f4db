"""Fails each step of a save or an export in turn, by a full disk and by a kill."""

import itertools
import os
import re
import resource
import shutil
import signal
from pathlib import Path

import pytest
from osgeo import gdal

import clouds
from support import Alidade, box, write_vector

NAMES_THE_DISK = re.compile("The disk is full|No space left|disk I/O error")
FORMATS = ["gpkg", "shp", "geojson", "fgb", "csv"]
EDITS = ["select where 'n = 1'", "delete", "select where 'n = 2'", "set text \"'new'\"", "move 1 1",
         "add-field more real"]


def start(folder):
    os.makedirs(folder, exist_ok=True)
    return Alidade(LD_PRELOAD=os.environ["FAULTS"], FAULT_FOLDER=os.path.abspath(folder),
                   FAULT_PLAN=os.path.abspath("plan"),
                   ASAN_OPTIONS="verify_asan_link_order=0:detect_leaks=0")


def arm(step, kind):
    os.symlink(f"{step} {kind}", "plan")


def disarm():
    """Returns whether the step was reached."""
    reached = os.path.islink("plan.reached")
    for name in ("plan", "plan.reached")[:1 + reached]:
        os.remove(name)
    return reached


def write_original(ending):
    shutil.rmtree("data", ignore_errors=True)
    os.mkdir("data")
    if ending == "csv":
        Path("data/a.csv").write_text("n,text,WKT\n" + "".join(f'{n},old,"{box(10 * n)}"\n' for n in range(4)))
    else:
        write_vector(f"data/a.{ending}", [box(10 * n) for n in range(4)], "a", n=range(4), text=["old"] * 4)
    return f"data/a.{ending}"


def content(program):
    return [(row["attributes"], sorted(set(program.do(f"geometry {row['fid']}")["wkt"].split("((")[1][:-2].split(","))))
            for row in program.do("rows --sort n")["rows"]]


def in_file(reader, path):
    reader.do("open " + path)
    found = content(reader)
    reader.do("remove")
    return found


@pytest.mark.parametrize("ending", FORMATS)
def test_a_full_disk_at_any_step_of_a_save_loses_nothing(alidade, ending):
    program = start("data")
    for step in itertools.count():
        path = write_original(ending)
        program.do("open " + path)
        old = content(program)
        program.do(*EDITS)
        new = content(program)
        arm(step, "full")
        reply = program.attempt("save")
        reached = disarm()
        assert content(program) == new and program.do("layers")["layers"][0]["unsaved"] != reply["ok"]
        if reply["ok"] or "next opened" in reply["error"]:
            assert in_file(alidade, path) == new
        else:
            assert in_file(alidade, path) == old and NAMES_THE_DISK.search(reply["error"]), reply
            assert program.do("save") and in_file(alidade, path) == new
        assert not [name for name in os.listdir("data") if name.startswith(".")]
        program.do("remove --discard")
        if not reached:
            break
    program.finish()
    assert step > 5


@pytest.mark.parametrize("ending", FORMATS)
def test_a_kill_at_any_step_of_a_save_loses_nothing(alidade, ending):
    # Each costs a process, and most of the steps of these two are more of the same writing.
    for step in itertools.count(0, {"gpkg": 5, "shp": 2}.get(ending, 1)):
        shutil.rmtree("STATE/alidade", ignore_errors=True)
        path, program = write_original(ending), start("data")
        program.do("open " + path)
        old = content(program)
        program.do(*EDITS)
        new = content(program)
        arm(step, "kill")
        program.process.communicate("save\n")
        if not disarm():
            break
        alidade.do("open " + path)
        if content(alidade) != new:
            assert content(alidade) == old
            assert alidade.do("recover") and content(alidade) == new
        alidade.do("remove --discard")
    assert step > 5


@pytest.mark.parametrize("ending", [*FORMATS, "kml", "gpx", "gml", "dxf", "xlsx", "gdb"])
def test_a_full_disk_at_any_step_of_an_export_leaves_no_file_or_a_whole_one(ending):
    program = start("out")
    program.do("open " + write_vector("a.gpkg", [f"POINT ({n} 1)" for n in range(3)], n=range(3)))
    for step in itertools.count(0):
        arm(step * (1 + step // 12), "full")
        reply = program.attempt(f"export out/b.{ending} --lossy")
        reached = disarm()
        if reply["ok"] or "next opened" in reply["error"]:
            assert program.do(f"open out/b.{ending}")["layers"][0]["count"] == 3
            program.do(*["remove"] * (len(program.do("layers")["layers"]) - 1))
        else:
            assert os.listdir("out") == [] and NAMES_THE_DISK.search(reply["error"]), reply
        shutil.rmtree("out")
        os.mkdir("out")
        if not reached:
            break
    program.finish()
    assert step > 5 and reply["ok"]


@pytest.mark.parametrize("name", ["more", "things"])
def test_a_full_disk_while_a_geopackage_gains_or_replaces_a_layer_leaves_it_as_it_was(name):
    def layers():
        dataset = gdal.OpenEx("out/b.gpkg", gdal.OF_UPDATE)
        return {layer.GetName(): len(list(layer)) for layer in map(dataset.GetLayer, range(dataset.GetLayerCount()))}

    program = start("out")
    program.do("open " + write_vector("a.gpkg", [box(0)] * 3, name, n=range(3)))
    write_vector("out/b.gpkg", [box(0)], n=[1])
    for step in itertools.count(0, 3):
        arm(step, "full")
        reply = program.attempt("export out/b.gpkg --replace")
        disarm()
        if reply["ok"]:
            break
        assert layers() == {"things": 1}
    program.finish()
    assert step > 5 and layers() == {"things": 1, name: 3}


POINT_EDITS = ["select where 'x % 100 = 1'", "delete", "select where 'x % 100 = 2'", "set classification 9"]
CLOUDS = ["las", pytest.param("laz", marks=clouds.needs_laszip), "tiles"]


def write_cloud(kind):
    shutil.rmtree("data", ignore_errors=True)
    for number in range(1 + (kind == "tiles")):
        path = clouds.write(f"data/{number}.las", clouds.scatter(4, seed=number), offset=(100 * number, 0, 0))
    return "data" if kind == "tiles" else clouds.compress(path, "data/0.laz") if kind == "laz" else path


def points(program):
    return [row["attributes"] for row in program.do("rows")["rows"]]


def points_in(reader, path):
    reader.do("open " + path)
    found = points(reader)
    reader.do("remove")
    return found


@pytest.mark.parametrize("kind", CLOUDS)
def test_a_full_disk_at_any_step_of_a_clouds_save_loses_nothing(alidade, kind):
    program = start("data")
    # LASzip writes a header field by field.
    for step in itertools.count(0, 3 if kind == "laz" else 1):
        path = write_cloud(kind)
        program.do("open " + path)
        old = points(program)
        program.do(*POINT_EDITS)
        new = points(program)
        arm(step, "full")
        reply = program.attempt("save")
        reached = disarm()
        assert points(program) == new and program.do("layers")["layers"][0]["unsaved"] != reply["ok"]
        assert points_in(alidade, path) in ([new] if reply["ok"] else [old, new[:3] + old[4:]][:1 + (kind == "tiles")])
        assert reply["ok"] or NAMES_THE_DISK.search(reply["error"]), reply
        assert program.do("save") and points_in(alidade, path) == new
        assert not [name for name in os.listdir("data") if name.startswith(".")]
        program.do("remove")
        if not reached:
            break
    program.finish()
    assert step > 5


@pytest.mark.parametrize("kind", CLOUDS)
def test_a_kill_at_any_step_of_a_clouds_save_loses_nothing(alidade, kind):
    # Each costs a process.
    for step in itertools.count(0, {"laz": 11, "tiles": 2}.get(kind, 1)):
        shutil.rmtree("STATE/alidade", ignore_errors=True)
        path, program = write_cloud(kind), start("data")
        program.do("open " + path, *POINT_EDITS)
        new = points(program)
        arm(step, "kill")
        program.process.communicate("save\n")
        if not disarm():
            break
        alidade.do("open " + path)
        assert points(alidade) == new or (alidade.do("recover") and points(alidade) == new)
        alidade.do("remove --discard")
    assert step > 5


@pytest.mark.parametrize("ending", CLOUDS[:2])
def test_a_full_disk_at_any_step_of_a_clouds_export_leaves_no_file_or_a_whole_one(ending):
    program, records = start("out"), clouds.scatter(4, 6)
    program.do("open " + clouds.write("a.las", records))
    for step in itertools.count():
        arm(step, "full")
        reply = program.attempt(f"export out/b.{ending}")
        reached = disarm()
        assert points_in(program, f"out/b.{ending}") == points(program) if reply["ok"] else os.listdir("out") == []
        shutil.rmtree("out")
        os.mkdir("out")
        if not reached:
            break
    program.finish()
    assert step > 5 and reply["ok"]


@clouds.needs_laszip
def test_a_laz_file_that_lacks_only_its_last_bytes_is_not_swapped_in():
    path, ignored = clouds.compress(clouds.write("a.las", clouds.scatter(5000)), "a.laz"), {signal.SIGXFSZ}
    # The program inherits the mask, and so gets an error at the limit and no signal.
    signal.pthread_sigmask(signal.SIG_BLOCK, ignored)
    program, old = Alidade(), Path(path).read_bytes()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, ignored)
    program.do("open " + path, "select fid 1", "set classification 2", "export whole.laz")
    resource.prlimit(program.process.pid, resource.RLIMIT_FSIZE, (os.path.getsize("whole.laz") - 1, -1))
    assert "too large" in program.error("save") and Path(path).read_bytes() == old
    program.finish()
