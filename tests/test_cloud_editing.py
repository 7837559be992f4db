"""Selects, edits, saves, exports and recovers the points of clouds."""

import hashlib
import os
import signal
import struct
import tempfile
from pathlib import Path

import numpy as np
import pytest

from clouds import classify, compress, needs_laszip, pack, places, read, scatter, write
from support import Alidade, write_vector

COUNT = 20_000


def selected(program):
    return [row["fid"] for row in program.do("rows --selected")["rows"]]


def is_unsaved(program):
    return program.do("layers")["layers"][0]["unsaved"]


def unpacked(program):
    program.do("export unpacked.las --replace")
    return Path("unpacked.las").read_bytes()


def test_each_way_of_selecting_takes_the_points_that_pass_the_filter(alidade):
    records = scatter(COUNT)
    x, y, z = places(records).T
    alidade.do("open " + write_vector("zone.gpkg", ["POLYGON ((10 10,60 10,10 60,10 10))"]),
               "open --crs EPSG:3857 " + write("a.las", records), "filter 'z > 10.005'")
    in_triangle = (x >= 10) & (y >= 10) & (x + y <= 70)
    beside = np.hypot(np.clip(x, 10, 10) - x, np.clip(y, 10, 60) - y) <= 2.5
    for command, wanted in {"rect 3 4 50 120": (x >= 3) & (x <= 50) & (y >= 4) & (y <= 120),
                            "lasso 'POLYGON ((10 10,60 10,10 60,10 10))'": in_triangle,
                            "intersecting things": in_triangle, "within things": in_triangle,
                            "where 'z < 11.005'": z < 11.005}.items():
        alidade.do("select " + command)
        assert selected(alidade) == list(np.flatnonzero(wanted & (z > 10.005))), command
    alidade.do("select near things 2.5", "select where 'x > 10' --remove")
    assert selected(alidade) == list(np.flatnonzero(beside & (x <= 10) & (z > 10.005)))


def test_a_box_is_in_the_system_of_the_map(alidade):
    alidade.do("open --crs EPSG:3857 " + write("a.las", scatter(COUNT)), "crs EPSG:4326")
    degree = 111319.49
    assert alidade.do(f"select rect {9.5 / degree} {9.5 / degree} {19.5 / degree} {14.5 / degree}")["count"] == 50


@pytest.mark.parametrize("layout", range(11))
def test_a_save_changes_only_what_was_edited_and_can_be_undone(editor, tmp_path, layout):
    records, path = scatter(300, layout), tmp_path / "a.las"
    highest = places(records)[:, 2].argmax()
    editor.do(f"open {write(path, records)}", "select fid 7", "set classification 9", "save")
    assert path.read_bytes() == pack(classify(records, 7, 9)) and not is_unsaved(editor)
    editor.do(f"select fid {highest}", "delete", "save")
    assert path.read_bytes() == pack(np.delete(classify(records, 7, 9), highest, 0))
    assert editor.do("rows")["rows"][-1]["fid"] == 298
    assert "a crash would lose" in editor.do("undo")["warnings"][0]
    assert editor.do("undo", "changes") == {"ok": True, "added": [299], "changed": [7 - (highest < 7)], "deleted": []}
    editor.do("save")
    assert path.read_bytes() == pack(records)


@needs_laszip
@pytest.mark.parametrize("layout", range(11))
def test_laz_keeps_every_byte_too(editor, tmp_path, layout):
    records, value = scatter(300, layout), 200 if layout > 5 else 9
    editor.do(f"open {write(tmp_path / 'a.las', records)}", f"export {tmp_path}/b.laz", f"open {tmp_path}/b.laz",
              "select fid 7", f"set classification {value}", "select fid 9", "delete", "save", "reload",
              f"export {tmp_path}/c.las")
    # In a LAZ file nothing tells stray bytes from the end of the points.
    assert Path("c.las").read_bytes() == pack(np.delete(classify(records, 7, value), 9, 0)).removesuffix(b"stray")


@needs_laszip
def test_a_laz_file_of_several_chunks_is_saved(alidade):
    records = scatter(120_000)
    alidade.do("open " + compress(write("a.las", records), "b.laz"), "select where 'y > 600.5'", "set classification 2",
               "select where 'x = 5'", "delete", "save", "reload")
    unpacked(alidade)
    assert np.array_equal(read("unpacked.las"), np.delete(classify(records, slice(60_100, None), 2), np.s_[5::100], 0))


def test_steps_are_undone_and_redone(alidade):
    records = scatter(COUNT)
    alidade.do("open " + write("a.las", records), "select where 'y < 100'", "set classification '$id % 2 + 3'",
               "select where 'classification = 4'")
    assert alidade.do("delete")["count"] == 5000
    assert [step["label"] for step in alidade.do("history")["steps"]] == ["Set Class", "Delete Points"]
    edited = unpacked(alidade)
    assert edited == pack(np.delete(classify(records, np.s_[:10_000], 3), np.s_[1:10_000:2], 0))
    alidade.do("history 0")
    assert not is_unsaved(alidade) and unpacked(alidade) == pack(records)
    alidade.do("history 2")
    assert is_unsaved(alidade) and unpacked(alidade) == edited


def test_a_point_is_reverted_to_what_was_saved(alidade):
    records = scatter(10)
    alidade.do("open " + write("a.las", records), "select fid 1", "set classification 2", "save", "select fid 1 2 3",
               "set classification 3", "set intensity 0", "select fid 3", "delete", "revert 1", "revert 2", "revert 3")
    assert not is_unsaved(alidade) and unpacked(alidade) == pack(classify(records, 1, 2))


def test_returns_are_counted_again_and_all_points_can_go(alidade):
    records = scatter(50)
    alidade.do("open " + write("a.las", records), "set return_number 2 --all", "save")
    records[:, 14] = records[:, 14] & 0xf8 | 2
    assert Path("a.las").read_bytes() == pack(records)
    alidade.do("select all", "delete", "save")
    assert Path("a.las").read_bytes() == pack(records[:0])


def test_what_does_not_fit_is_refused_and_changes_nothing(alidade):
    alidade.do("open " + write("a.las", scatter(100)), "select all")
    assert alidade.error("set classification '$id'").startswith("Point 32: “classification” holds whole numbers from 0")
    assert "intensity" in alidade.error("set intensity 1.5")
    assert "NULL" in alidade.error("set user_data NULL")
    assert "moved" in alidade.error("set z 1")
    assert "point cloud" in alidade.error("add-field more real")
    assert "Export" in alidade.error("save b.gpkg")
    assert ".laz, .las" in alidade.error("export b.gpkg")
    assert "is open" in alidade.error("export a.las --replace")
    alidade.do("lock on")
    assert "locked" in alidade.error("delete") and "locked" in alidade.error("set classification 2")
    assert not is_unsaved(alidade) and alidade.do("history")["steps"] == []


def test_a_file_that_has_changed_is_not_overwritten(alidade):
    records = scatter(100)
    alidade.do("open " + write("a.las", records), "select fid 1", "set classification 2")
    os.rename(write("other.las", records[:50]), "a.las")
    assert alidade.do("layers")["layers"][0]["outdated"] and "Another program" in alidade.error("save")
    assert unpacked(alidade) == pack(classify(records, 1, 2)) and Path("a.las").read_bytes() == pack(records[:50])
    assert alidade.do("reload --discard", "layers")["layers"][0]["count"] == 50


def test_points_that_are_written_over_are_said_to_be_lost_until_they_are_back(alidade):
    records = scatter(100)
    alidade.do("open " + write("a.las", records), "select fid 1", "set classification 2")
    write("a.las", records[:50])
    assert "are lost" in alidade.error("save") and "are lost" in alidade.error("export b.las")
    write("a.las", records)
    os.utime("a.las", (1, 1))
    os.remove("a.las")
    assert "may not be those" in alidade.error("export b.las")
    alidade.do("export b.las --lossy")
    assert Path("b.las").read_bytes() == pack(classify(records, 1, 2))


@needs_laszip
def test_the_edits_to_a_laz_file_that_is_written_over_are_exported(alidade):
    compress(write("a.las", scatter(300)), "a.laz")
    before = alidade.do("open a.laz --crs EPSG:25832", "select fid 1", "set classification 2", "rows")["rows"]
    Path("a.laz").write_bytes(b"other")
    assert "only its points" in alidade.error("export b.las")
    assert alidade.do("export b.las --lossy", "open b.las")["layers"][0]["crs"] == "EPSG:25832"
    for old, new in zip(before, alidade.do("rows")["rows"], strict=True):
        known = {name: value for name, value in old["attributes"].items() if value is not None}
        assert {name: new["attributes"][name] for name in known} == pytest.approx(known, abs=0.003)


def test_an_index_beside_the_file_goes_once_points_shift(alidade):
    Path("a.lax").touch()
    alidade.do("open " + write("a.las", scatter(100)), "select fid 1", "set classification 2", "save")
    assert os.path.exists("a.lax")
    alidade.do("delete", "save")
    assert not os.path.exists("a.lax")


def test_a_selection_is_exported_in_the_system_that_the_layer_was_given(alidade):
    records = scatter(300, 6)
    alidade.do("open --crs EPSG:25832 " + write("a.las", records), "select where 'y = 1'", "export b.las --selected")
    assert np.array_equal(read("b.las"), records[100:200]) and "exists" in alidade.error("export b.las")
    assert alidade.do("open b.las")["layers"][0]["crs"] == "EPSG:25832"


def write_tiles():
    tiles = [scatter(100, seed=seed) for seed in range(3)]
    for number, records in enumerate(tiles):
        write(f"tiles/{number}.las", records, offset=(100 * number, 0, 0))
    return tiles


def test_only_the_tiles_that_have_changed_are_written(alidade):
    tiles, files = write_tiles(), [Path(f"tiles/{number}.las") for number in range(3)]
    untouched = files[1].stat()
    alidade.do("open tiles", "select fid 5", "delete", "select fid 205", "set classification 2", "save")
    assert files[0].read_bytes() == pack(np.delete(tiles[0], 5, 0))
    assert files[2].read_bytes() == pack(classify(tiles[2], 5, 2), offset=(200, 0, 0))
    assert (files[1].stat().st_ino, files[1].stat().st_mtime_ns) == (untouched.st_ino, untouched.st_mtime_ns)
    assert selected(alidade) == [204] and not alidade.do("layers")["layers"][0]["outdated"]


def test_a_tile_that_fails_keeps_its_edits(alidade):
    tiles = write_tiles()
    alidade.do("open tiles", "select fid 5 205", "delete")
    os.rename(write("other.las", tiles[2]), "tiles/2.las")
    assert "2.las: Another program" in alidade.error("save")
    assert len(read("tiles/0.las")) == 99 and alidade.do("changes")["deleted"] == [204]


def test_tiles_are_exported_as_one_file(alidade):
    tiles = write_tiles()
    alidade.do("open tiles", "export all.las")
    assert np.array_equal(read("all.las")[:, 12:], np.concatenate(tiles)[:, 12:])
    assert np.allclose(places(read("all.las")), np.concatenate([places(tiles[i], (100 * i, 0, 0)) for i in range(3)]))


def test_tiles_of_different_formats_keep_their_values(alidade):
    write("tiles/old.las", scatter(50, 0))
    write("tiles/new.las", scatter(50, 8), offset=(0.5, 0, 0))
    before = alidade.do("open tiles", "rows")["rows"]
    after = alidade.do("export all.las", "open all.las", "rows")["rows"]
    for old, new in zip(before, after, strict=True):
        known = {name: value for name, value in old["attributes"].items() if value is not None}
        assert {name: new["attributes"][name] for name in known} == pytest.approx(known, abs=0.003)


def test_a_text_cloud_is_exported_and_not_saved(alidade):
    Path("a.xyz").write_text("x y z intensity weight\n500000.1234 5400000.5 7 -3 0.25\n500001 5400003 8.5 40 1e-3\n"
                             "500007 5400001 9 1 2\n")
    alidade.do("open a.xyz --crs EPSG:25832", "select fid 2", "delete")
    assert "Export" in alidade.error("save")
    assert alidade.do("export a.las", "open a.las")["layers"][0]["crs"] == "EPSG:25832"
    assert alidade.column("x") == pytest.approx([500000.1234, 500001], abs=1e-9) and alidade.column("z") == [7, 8.5]
    assert alidade.column("weight") == [0.25, 1e-3] and alidade.column("source_intensity") == [-3, 40]


def crash(*lines):
    program = Alidade()
    program.do(*lines, "layers")
    program.process.send_signal(signal.SIGKILL)
    program.finish()


def test_edits_are_recovered_after_a_crash(alidade):
    records = scatter(COUNT)
    crash("open " + write("a.las", records), "select where 'x = 0'", "delete", "select where 'y = 150'",
          "set classification 5", "save", "undo", "select where 'x = 99'", "set classification 6", "select fid 0 9000",
          "delete", "select fid 3", "set gps_time 1.5", "undo")
    assert alidade.do("open a.las")["layers"][0]["recoverable"]
    assert alidade.do("recover")["count"] == 5
    wanted = np.delete(np.delete(classify(records, np.s_[99::100], 6), np.s_[::100], 0), [0, 9000], 0)
    assert unpacked(alidade) == pack(wanted)
    alidade.do("undo")
    assert not is_unsaved(alidade) and "no edits" in alidade.error("recover")


def readdress(journal, old, new):
    """Puts another folder of the same length into each record, and works its checksum out again."""
    journal, result = journal.replace(old.encode(), new.encode()), b""
    while journal:
        size, total = int.from_bytes(journal[:8], "little"), 0xcbf29ce484222325
        padded, journal = journal[16:16 + size + -size % 8], journal[16 + size + -size % 8:]
        for word, in struct.iter_unpack("<Q", padded):
            total = (total ^ word ^ total >> 32) * 0x100000001b3 % 2**64
        result += struct.pack("<QQ", size, total) + padded
    return result


def test_a_journal_of_version_1_opens(alidade):
    """In the sample, two points far apart get class 6, which takes two records, and then another is deleted."""
    records, sample = np.zeros((9000, 36), np.uint8), Path(__file__).parent / "samples/version-1-cloud.journal"
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.utime(write(folder + "/a.las", records), (1, 1))
        os.makedirs("STATE/alidade/journals")
        name = hashlib.sha1(f"{folder}/a.las\n".encode()).hexdigest()
        Path(f"STATE/alidade/journals/{name}-1.journal").write_bytes(
            readdress(sample.read_bytes(), "/tmp/tmpxxxxxxxx", folder))
        assert alidade.do(f"open {folder}/a.las", "recover")["count"] == 2
        assert unpacked(alidade) == pack(np.delete(classify(records, [1, 8999], 6), 2, 0))


def test_edits_are_not_recovered_into_another_file(alidade):
    crash("open " + write("a.las", scatter(100)), "select fid 1", "delete")
    alidade.do("open " + write("a.las", scatter(99)))
    assert "no longer fit" in alidade.error("recover") and not is_unsaved(alidade)
    assert not alidade.do("recover --discard", "layers")["layers"][0]["recoverable"]


def test_the_edits_to_a_missing_tile_wait_for_it(alidade):
    write_tiles()
    crash("open tiles", "select fid 1 201", "delete")
    os.rename("tiles/2.las", "away.las")
    assert "2.las" in alidade.do("open tiles", "recover")["warnings"][0]
    alidade.do("save", "remove")
    os.rename("away.las", "tiles/2.las")
    assert alidade.do("open tiles", "recover", "changes")["deleted"] == [200]


def test_tiles_have_a_journal_of_their_own(alidade):
    write_tiles()
    crash("open-tiles tiles/0.las tiles/2.las", "select fid 1 101", "delete")
    assert not alidade.do("open tiles/0.las")["layers"][0]["recoverable"]
    assert alidade.do("open-tiles tiles/2.las tiles/0.las", "recover", "changes")["deleted"] == [1, 101]


def test_edits_are_not_recovered_into_a_text_that_was_saved_as_a_table(alidade):
    Path("a.csv").write_text("x,y,z\n1,1,1\n2,2,2\n3,3,3\n4,4,4\n")
    crash("open a.csv --cloud", "open a.csv", "select where 'z = 1'", "delete", "save", "remove", "select fid 1",
          "delete")
    alidade.do("open a.csv --cloud")
    assert "no longer fit" in alidade.error("recover")
