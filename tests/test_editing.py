import pytest

from support import box, write_vector


def snapshot(alidade):
    rows = alidade.do("rows")["rows"]
    return [(row, alidade.do(f"geometry {row['fid']}")["wkt"]) for row in rows]


def test_any_run_of_edits_undoes_and_redoes_exactly(alidade, rng):
    alidade.do("open " + write_vector("a.gpkg", [box(10 * n) for n in range(6)], n=range(6), text=["a"] * 6))
    states = [snapshot(alidade)]
    for step in range(30):
        x, y = rng.uniform(0, 60), rng.uniform(-9, 9)
        alidade.do("select fid " + " ".join(map(str, rng.sample(range(1, 7), 2))), rng.choice([
            f"move {x} {y}", f"move-vertex {x} 0 {x} {y}", f"move-vertex {x} 9 {x} {y} --alone", "set n 'n * 3 + 1'",
            f"set text \"'{step}'\"", f"add-field f{step} real"]))
        states.append(snapshot(alidade))
        assert states[-1] != states[-2]
    for state in states[-2::-1]:
        assert alidade.do("undo") and snapshot(alidade) == state
    assert not alidade.do("layers")["layers"][0]["unsaved"]
    for state in states[1:]:
        assert alidade.do("redo") and snapshot(alidade) == state


@pytest.mark.parametrize("line, cause", [
    ("set n 'n / 2'", "1.5"), ("set n 'n * 4000000000000000000'", "too large"), ("set n \"'many'\"", "many"),
    ("set m 1", "“m”"), ("add-field N text", "already"), ("add-field m colour", "colour"),
])
def test_an_edit_that_fails_halfway_changes_nothing(alidade, line, cause):
    alidade.do("open " + write_vector("a.gpkg", [box(0), box(20)], n=[2, 3]), "select all")
    before = snapshot(alidade)
    assert cause in alidade.error(line)
    assert snapshot(alidade) == before and "nothing to undo" in alidade.error("undo")


def test_a_vertex_moves_in_the_layers_own_system(alidade):
    line = "LINESTRING Z (3 0 7,3.0000000000000004 1 8)"
    alidade.do("open " + write_vector("a.gpkg", [line], epsg=4326), "crs EPSG:32631", "select all")
    wkt = alidade.do("move-vertex 500000 0 500000 -110530", "geometry 1")["wkt"]
    moved, kept = wkt[wkt.index("(") + 1:-1].split(",")
    assert list(map(float, moved.split())) == pytest.approx([3, -1, 7], abs=1e-4)
    assert kept.strip() == "3.0000000000000004 1 8"


def test_crossing_a_ring_warns(alidade):
    alidade.do("open " + write_vector("a.gpkg", [box(0)]), "select all")
    assert "warnings" not in alidade.do("move-vertex 10 10 12 12")
    assert "no longer valid" in alidade.do("move-vertex 12 12 -5 5")["warnings"][0]


def test_a_moved_feature_is_found_only_at_its_new_place(alidade):
    alidade.do("open " + write_vector("a.gpkg", [box(20 * (n % 50), 20 * (n // 50)) for n in range(2500)]))
    alidade.do("frame", "select fid 1", "move 5000 5000")
    assert alidade.do("select rect 0 0 10 10")["count"] == 0
    assert [hit["fid"] for hit in alidade.do("view 5000 5000 5010 5010", "pick 50 50")["hits"]] == [1]


def test_removing_an_edited_layer_has_to_be_meant(alidade):
    alidade.do("open " + write_vector("a.gpkg", [box(0)], n=[1]), "select all", "set n 2")
    alidade.do("open " + write_vector("b.gpkg", [box(0)], n=[1]), "select all", "set n 3")
    assert "unsaved" in alidade.error("remove")
    alidade.do("remove --discard", "undo")
    assert alidade.column("n") == [1]


def test_pages_of_the_table(alidade):
    alidade.do("open " + write_vector("a.gpkg", [box(0)] * 5, n=[3, None, 1, 3, 2]), "select fid 1 4 5")
    assert alidade.column("n", "--sort n") == [None, 1, 2, 3, 3]
    assert alidade.column("n", "--start 3 --count 9") == [3, 2]
    assert alidade.column("n", "--selected --sort n --count 2") == [2, 3]
    assert alidade.column("n", "--start 7") == []


def test_a_filter_goes_when_its_field_does(alidade):
    alidade.do("open " + write_vector("a.gpkg", [box(0)]), "add-field n integer", "filter 'n = 1'", "set n 1", "undo")
    assert alidade.do("select all")["count"] == 1
