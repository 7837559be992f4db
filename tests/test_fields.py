from pathlib import Path

import pytest

from support import Alidade, box, sql, write_vector

PATHS = ["a.gpkg", "a.shp", "a.geojson", "a.fgb", "a.csv"]


def start(program, path):
    write_vector("source.gpkg", [box(10 * n) for n in range(4)], n=range(4), text=["ä", "b", None, "d"], v=[0.5] * 4)
    program.do("open source.gpkg", "export " + path, "remove", "open " + path)


def content(program):
    return [row["attributes"] for row in program.do("rows")["rows"]]


def random_step(program, rng, step):
    names = [field["name"] for field in program.do("layers")["layers"][0]["fields"]]
    name, other = rng.choice([name for name in names if name != "n"] or ["none"]), rng.choice(["text", "v", "p", "q"])
    program.do(f"select where 'n = {rng.randrange(4)}'")
    return rng.choice([f"rename-field {name} {other}", f"rename-field {name} {other}", f"delete-field {name}",
                       f"add-field {other} real", f"set {name} {step}.5", "undo", "undo", "redo", "save"])


def as_text(rows):
    """A field of CSV or GeoJSON has the type of the values that are left in it."""
    return [{name: str(value) for name, value in row.items() if value is not None} for row in rows]


@pytest.mark.parametrize("path", PATHS)
def test_any_run_of_changes_to_fields_is_saved_and_undone(alidade, rng, path):
    start(alidade, path)
    first = content(alidade)
    for step in range(150):
        line = random_step(alidade, rng, step)
        assert alidade.attempt(line)["ok"] or line != "save"
        if line == "save":
            expected = as_text(content(alidade))
            assert alidade.do("open " + path) and as_text(content(alidade)) == expected
            alidade.do("remove")
    alidade.do("history 0", "save", "reload")
    assert content(alidade) == first


@pytest.mark.parametrize("run", range(4))
def test_any_run_of_changes_to_fields_survives_a_kill(alidade, rng, run):
    rng.seed(rng.random() + run)
    program = Alidade()
    start(program, "a.gpkg")
    for step in range(40):
        program.attempt(random_step(program, rng, step))
    program.do("select all", "move 1 0")
    expected = content(program)
    program.process.kill()
    program.finish()
    alidade.do("open a.gpkg", "recover")
    assert content(alidade) == expected
    assert alidade.do("save", "reload") and content(alidade) == expected


def test_a_renamed_field_keeps_its_bytes_and_its_definition(alidade):
    Path("a.geojson").write_text('{"type": "Feature", "geometry": null, "properties": {"a": 1.50, "b": {"c":2}}}')
    alidade.do("open a.geojson", "rename-field a x", "rename-field b a", "rename-field x b", "save")
    assert '{"b": 1.50, "a": {"c":2}}' in Path("a.geojson").read_text()
    sql(write_vector("a.gpkg", [box(0)], n=[1]), "ALTER TABLE things ADD code TEXT(3) NOT NULL DEFAULT 'x'")
    alidade.do("open a.gpkg", "rename-field code Code", "save")
    assert sql("a.gpkg", "PRAGMA table_info(things)")[-1][1:5] == ("Code", "TEXT(3)", 1, "'x'")


@pytest.mark.parametrize("line, cause", [("rename-field n TEXT", "already"), ("rename-field n ''", "name"),
                                         ("rename-field n far_too_long", "10 bytes"), ("delete-field none", "none")])
def test_a_refused_change_changes_nothing(alidade, line, cause):
    start(alidade, "a.shp")
    assert cause in alidade.error(line) and not alidade.do("layers")["layers"][0]["unsaved"]


def test_a_table_is_joined_by_key_as_one_step(alidade):
    Path("t.csv").write_text("code;text;people\n01;one;1,5\n003;three;\n9;x;1\n9;y;2\n;z;3\n")
    alidade.do("open t.csv")
    start(alidade, "a.gpkg")
    before = content(alidade)
    assert alidade.do("join t n code", "undo", "redo", "save", "reload") and alidade.column("people") == [None, 1.5,
                                                                                                          None, None]
    assert alidade.column("text_2") == [None, "one", None, "three"]
    assert alidade.do("join t n code people")["count"] == 2 and len(content(alidade)[0]) == len(before[0]) + 3
    assert "No value" in alidade.error("join t text code")
    alidade.do("select fid 1", "set n 9")
    assert "“9”" in alidade.error("join t n code")
    assert alidade.do("layer t", "filter \"text <> 'x'\"", "layer things", "join t n code text")["count"] == 3


def test_the_filter_and_the_style_follow_a_new_name(alidade):
    start(alidade, "a.gpkg")
    alidade.do("filter 'n > 0 AND abs(\"N\") < 3'", "style categories text", "view 0 0 40 10")
    before = alidade.colors((35, 50), (60, 50))
    alidade.do("rename-field n 'a b'", "rename-field text n")
    assert alidade.do("select all", "select none") and alidade.colors((35, 50), (60, 50)) == before != before[::-1]
    assert alidade.do("undo", "undo", "select all")["count"] == 2
