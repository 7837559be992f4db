import os
import shutil
from pathlib import Path

import pytest

from support import Alidade, box, read_shapes, sql, write_vector


def journals():
    return sorted(Path("STATE/alidade/journals").glob("*"))


def crash(*lines):
    program = Alidade()
    reply = program.do(*lines)
    program.process.kill()
    program.finish()
    return reply


def snapshot(program):
    return [(row, program.do(f"geometry {row['fid']}")["wkt"]) for row in program.do("rows --sort n")["rows"]]


def parcels(path="a.gpkg", name="things"):
    return write_vector(path, [box(10 * n) for n in range(6)], name, n=range(6), text=["ä"] * 5 + [None])


@pytest.mark.parametrize("path", ["a.gpkg", "a.shp"])
def test_any_run_of_edits_survives_a_kill(alidade, rng, path):
    first = Alidade()
    first.do("open " + parcels(path))
    for step in range(60):
        first.do(f"select fid {rng.choice(first.do('rows')['rows'])['fid']}")
        first.attempt(rng.choice([f"move {rng.random()} 0", f"set n {100 + step}", "set text NULL", "undo", "undo",
                                  "redo", f"add-field f{step % 3} real", f"set f{step % 3} 0.1",
                                  f"set text \"'{step}'\"",
                                  rng.choice(["delete", "duplicate 1 1"]), f"add '{box(step, 50)}'"]
                                 + ["save"] * (step < 30)))
    first.do("select all", "move 0.1 0")
    expected = sorted(snapshot(first), key=lambda state: state[0]["fid"])
    first.process.kill()
    first.finish()
    assert alidade.do("open " + path)["layers"][0]["recoverable"]
    assert alidade.do("recover")["count"] > 0
    assert sorted(snapshot(alidade), key=lambda state: state[0]["fid"]) == expected
    assert len(journals()) == 1 and not alidade.do("layers")["layers"][0]["recoverable"]


def test_a_torn_journal_gives_its_whole_steps(alidade):
    crash("open " + parcels(), "select fid 1", "set n 10", "set n 11", "set n 12")
    journal, = journals()
    whole, found = journal.read_bytes(), set()
    alidade.do("open a.gpkg")
    for size in range(0, len(whole) + 1, 8):
        journal.write_bytes(whole[:size] + bytes(size % 3 * 500))
        if alidade.do("layers")["layers"][0]["recoverable"]:
            found.add((alidade.do("recover")["count"], alidade.column("n")[0]))
            alidade.do("undo")
    assert found == {(1, 10), (2, 11), (3, 12)}


def test_a_large_step_comes_back_whole_or_not_at_all(alidade):
    write_vector("a.gpkg", ["POINT (0 0)"] * 9000, n=list(range(9000)))
    crash("open a.gpkg", "select fid 1", "set n -1", "select all", "set n 'n + 2'")
    journal, = journals()
    whole, found = journal.read_bytes(), set()
    alidade.do("open a.gpkg")
    for eighths in range(1, 9):
        journal.write_bytes(whole[:len(whole) * eighths // 8])
        found.add((alidade.do("recover")["count"], tuple(alidade.column("n"))))
        alidade.do("undo")
    assert found == {(1, (-1, *range(1, 9000))), (2, (1, *range(3, 9002)))}


def test_a_changed_source_gets_a_new_layer_instead(alidade):
    crash("open " + parcels(), "select fid 2", "set n 77", "select fid 3", "delete")
    sql("a.gpkg", "UPDATE things SET text = 'theirs'")
    alidade.do("open a.gpkg")
    assert "new layer" in alidade.error("recover") and len(journals()) == 1
    assert alidade.do("recover --as-layer", "rows")["rows"][0]["attributes"] == {"n": 77, "text": "ä", "source_fid": 2}
    assert alidade.do("geometry 1")["wkt"] == box(10)
    assert alidade.do("layer things") and alidade.column("n") == list(range(6))


def test_saving_one_layer_keeps_the_journal_of_another_in_the_file(alidade):
    crash("open " + parcels(parcels(), "more"), "layer things", "select all", "set n 9",
          "layer more", "select all", "delete", "save")
    alidade.do("open a.gpkg", "layer things", "recover", "save")
    assert sql("a.gpkg", "SELECT DISTINCT n FROM things") == [(9,)] and read_shapes("a.gpkg", "more") == []
    assert journals() == []


def test_two_programs_keep_their_journals_apart(alidade):
    other = Alidade()
    other.do("open " + parcels(), "select fid 1", "set n 50")
    crash("open a.gpkg", "select fid 2", "set n 60")
    alidade.do("open a.gpkg", "recover")
    assert alidade.column("n")[:2] == [0, 60] and "no" in alidade.error("recover")
    other.finish()
    assert len(journals()) == 1


def test_a_scratch_layer_survives_twice(alidade):
    crash("new wells pointz depth:real=2.5 --crs EPSG:25832", "add 'POINT Z (1 2 3)'")
    crash("recover scratch")
    layer, = alidade.do("recover scratch")["layers"]
    assert (layer["name"], layer["crs"], alidade.column("depth")) == ("wells", "EPSG:25832", [2.5])
    assert alidade.do("geometry 1")["wkt"] == "POINT Z (1 2 3)"


@pytest.mark.parametrize("line", ["save", "undo", "remove --discard"])
def test_a_journal_goes_with_its_edits(alidade, line):
    alidade.do("open " + parcels(), "select all", "move 1 1")
    assert len(journals()) == 1
    assert alidade.do(line) and journals() == []


def test_an_edit_without_a_journal_is_made_with_a_warning(alidade):
    os.mkdir("STATE/alidade")
    Path("STATE/alidade/journals").touch()
    assert "crash" in alidade.do("open " + parcels(), "select all", "set n 1")["warnings"][0]
    os.remove("STATE/alidade/journals")
    assert "warnings" not in alidade.do("set n 2") and len(journals()) == 1


def test_a_journal_of_version_1_opens(alidade):
    os.makedirs("STATE/alidade/journals")
    shutil.copy(Path(__file__).parent / "samples/version-1.journal", "STATE/alidade/journals/scratch-1.journal")
    assert alidade.do("recover scratch")["layers"][0]["crs"] == "EPSG:25832"
    assert [(row["attributes"], shape) for row,
            shape in zip(alidade.do("rows")["rows"], alidade.shapes().values())] == [
        ({"name": "Brünnlein", "depth": 2.5, "code": None}, "POINT Z (1 2 3)"),
        ({"name": None, "depth": 2.5, "code": 2**53 + 1}, "POINT Z (7 8 9.1)")]


def test_a_table_gets_its_edits_back_only_when_it_is_read_as_before(alidade):
    Path("a.csv").write_text("a,b\nname,depth\nA,1\nB,2\n")
    crash("open a.csv --header 2", "select fid 2", "delete")
    assert alidade.do("open a.csv") and "another way" in alidade.error("recover")
    assert alidade.do("open a.csv --header 2", "recover") and alidade.column("name") == ["A"]


def test_a_field_that_was_saved_empty_gets_its_type_back(alidade):
    crash("open " + parcels("a.geojson"), "add-field d real", "save", "select all", "set d 2.5")
    assert alidade.do("open a.geojson", "recover", "save", "reload") and alidade.column("d") == [2.5] * 6
