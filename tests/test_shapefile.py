import os
import resource
import shutil
from pathlib import Path

import pytest
from osgeo import gdal, ogr

from support import Alidade, box, read_shapes, write_vector


def parcels(count=4, encoding="UTF-8"):
    write_vector("seed.gpkg", [box(10 * n) for n in range(count)], n=range(count), share=[0.5] * count,
                 town=["Łódź"] * (count - 1) + [None])
    gdal.VectorTranslate("a.shp", "seed.gpkg", layerCreationOptions=["ENCODING=" + encoding])
    os.remove("seed.gpkg")
    return "a.shp"


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file() or path.name[0] == "."}


def state(program):
    return [(row, ogr.CreateGeometryFromWkt(program.do(f"geometry {row['fid']}")["wkt"]).Normalize().ExportToIsoWkt())
            for row in program.do("rows")["rows"]]


def test_one_cell_changes_only_its_bytes(alidade):
    alidade.do("open " + parcels(encoding="CP852"), "select fid 1", "set town \"'Łuck'\"")
    os.chmod("a.dbf", 0o640)
    before = contents()
    alidade.do("save")
    after = contents()
    old, new = before.pop("a.dbf")[4:], after.pop("a.dbf")[4:]
    assert before == after and os.stat("a.dbf").st_mode & 0o777 == 0o640
    assert bytes(b for a, b in zip(old, new, strict=True) if a != b) == b"uck"


def test_any_run_of_edits_and_saves_reads_back(alidade, rng):
    alidade.do("open " + parcels(8))
    for step in range(80):
        alidade.do(f"select fid {rng.choice(alidade.do('rows')['rows'])['fid']}")
        alidade.attempt(rng.choice([
            f"move {rng.random()} 0", f"set n {rng.randrange(10 ** 17)}", "set share NULL",
            f"set share {rng.random() * 10 ** rng.randrange(9)}", f"set town \"'{'東' * (step % 70 + 1)}'\"",
            f"add-field f{step % 2} date", "set f1 \"'1066-10-14'\"",
            rng.choice(["delete", "duplicate 1 1"]), f"add '{box(step, 50)}'", "undo", "undo"]))
        if step % 8 == 7:
            alidade.do("save")
            fresh = Alidade()
            fresh.do("open a.shp")
            assert state(fresh) == state(alidade) and fresh.finish() == 0


@pytest.mark.parametrize("line, cause", [
    ("set town \"'東京'\"", "東京"), ("set town \"''\"", "empty"), ("set town \"'x '\"", "spaces"),
    (f"set town \"'{'x' * 255}'\"", "254"), ("add-field far_too_long text", "far_too_long"),
    ("add-field at datetime", "“at”"),
])
def test_what_it_cannot_hold_is_refused_at_the_edit(alidade, line, cause):
    alidade.do("open " + parcels(encoding="CP852"), "select fid 1")
    assert cause in alidade.error(line) and not alidade.do("layers")["layers"][0]["unsaved"]
    alidade.do("save b.gpkg", line, "save")


def test_a_number_that_it_cannot_hold_is_refused_at_the_save(alidade):
    alidade.do("open " + parcels(), "select fid 1", "set share 1e-300")
    before = contents()
    assert "“share” of feature 1" in alidade.error("save") and contents() == before


def test_a_field_widens_for_a_long_text(alidade):
    alidade.do("open " + parcels(), "select fid 1", f"set town \"'{'x' * 254}'\"", "save", "reload")
    assert alidade.column("town")[1] == "x" * 254


def test_heights_and_measures_are_saved(alidade):
    layer = ogr.GetDriverByName("ESRI Shapefile").CreateDataSource("a.shp")
    layer.CreateLayer("a", geom_type=ogr.wkbLineStringZM).CreateField(ogr.FieldDefn("n"))
    del layer
    alidade.do("open a.shp", "add 'LINESTRING ZM (0 0 1 2,10 0 3 4)'", "split 'LINESTRING (5 -1,5 1)'", "save")
    assert read_shapes("a.shp", 0) == ["LINESTRING ZM (0 0 1 2,5 0 2 3)", "LINESTRING ZM (5 0 2 3,10 0 3 4)"]


def test_links_stay_and_stale_indexes_go(alidade):
    parcels()
    ogr.Open("a.shp", 1).ExecuteSQL("CREATE SPATIAL INDEX ON a")
    for ending in ("shp", "shx", "dbf"):
        os.symlink("a." + ending, "link." + ending)
    alidade.do("open link.shp", "select fid 0", "delete", "save")
    assert os.path.islink("link.dbf") and len(read_shapes("a.shp", 0)) == 3 and not os.path.exists("a.qix")


def test_a_changed_file_is_left_alone(alidade):
    alidade.do("open " + parcels(), "select all", "set n 9")
    ogr.Open("a.shp", 1).ExecuteSQL("ALTER TABLE a ADD COLUMN theirs integer")
    before = contents()
    assert "Another program" in alidade.error("save") and contents() == before


def test_a_full_disk_at_any_size_loses_nothing(alidade):
    alidade.do("open " + parcels(40), "select all", "move 1 1")
    before = contents()
    for limit in range(0, max(map(len, before.values())), 397):
        resource.prlimit(alidade.process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        assert alidade.error("save") and contents() == before
    resource.prlimit(alidade.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert alidade.do("save") and contents() != before


@pytest.mark.parametrize("swapped", [None, [], ["shp"], ["dbf", "shx"], ["shp", "shx", "dbf"]])
def test_an_interrupted_swap_is_finished_or_cleared_away(alidade, swapped):
    alidade.do("open " + parcels(), "select fid 0", "delete")
    old = contents()
    alidade.do("save")
    new = contents()
    os.mkdir(".a.shp.alidade-save")
    for ending in {"shp", "shx", "dbf"} - set(swapped or []):
        shutil.move("a." + ending, ".a.shp.alidade-save/new." + ending)
        Path("a." + ending).write_bytes(old["a." + ending])
    if swapped is not None:
        Path(".a.shp.alidade-save/whole").touch()
    alidade.do("open a.shp")
    assert contents() == (old if swapped is None else new)
