import os
import shutil
import subprocess
from pathlib import Path

import numpy
import pytest
from osgeo import gdal

from support import PROGRAM, box, sql, write_las, write_raster, write_vector

SAMPLE = Path(__file__).parent / "samples/version-1.alidade"


@pytest.fixture
def program(lasting, tmp_path):
    """It has a working folder of its own, so a path is given as {here}/name."""
    class Here:
        def __getattr__(self, name):
            return lambda *lines: getattr(lasting, name)(*(line.replace("{here}", str(tmp_path)) for line in lines))

    lasting.do("size 100 100")
    yield Here()
    lasting.do("close-project --discard")


def listed(program, key="name"):
    return [layer[key] for layer in program.do("layers")["layers"]]


def things(path="a.gpkg"):
    return write_vector(path, [box(0), box(20), box(40)], n=[1, 2, 3])


def test_the_first_version_reads_its_sources_as_it_says(program):
    reply = program.do(f"open {SAMPLE}")
    assert [layer.get("count") for layer in reply["layers"]][4:] == [2, 2, 2, 3, 36381, None, None]
    assert reply["layers"][10]["path"].endswith("samples/100%: gone.gpkg") and "“gone”" in reply["warnings"][-1]
    assert listed(program, "visible") == [False] + [True] * 6 + [False, False, True, False]
    camera = program.do("camera")
    assert [camera[key] for key in "x y z tilt heading pixel".split()] == [334820, 7284961, 20, 40, 315, 12]
    program.do("layer wells")
    assert program.column("dug") == ["1998-03-02", "1998-03-04"] and program.column("depth") == [12.5, 8]
    program.do("layer 'Well register'")
    assert program.column("dug")[0] == "1998-02-03" and program.do("geometry 1")["wkt"] is None
    west, _, east, _ = program.do("view bookmark Market")["extent"]
    assert east - west == pytest.approx(300 / 0.58, rel=0.01) and not program.do("project-status")["changed"]


def test_a_moved_folder_opens_and_missing_layers_keep_all_until_found(program):
    os.makedirs("job/vector")
    os.makedirs("job/tiles")
    things("job/vector/a.gpkg")
    write_raster("job/r.tif", numpy.ones((1, 2, 2)), gdal.GDT_Byte)
    for n in 1, 2:
        write_las(f"job/tiles/{n}.las", [(n, n, n, 2, 0, 0, 0)])
    program.do("open {here}/job/r.tif", "open {here}/job/tiles --crs EPSG:3857",
               "open-tiles {here}/job/tiles/1.las {here}/job/tiles/2.las", "open {here}/job/vector/a.gpkg",
               "style classes n", "filter 'n > 1'", "group G", "duplicate-layer", "save-project {here}/job/p.alidade")
    text = Path("job/p.alidade").read_text()
    os.rename("job", "moved")
    program.do("open {here}/moved/p.alidade")
    assert listed(program, "problem") == [None] * 5

    os.mkdir("alone")
    shutil.copy("moved/p.alidade", "alone")
    assert "5 layers" in program.do("open {here}/alone/p.alidade")["warnings"][0]
    assert "Locate" in program.error("duplicate-layer") and "No such file" in program.error("reload")
    program.do("frame", "pick 50 50", "save-project")
    assert Path("alone/p.alidade").read_text() == text
    write_vector("other.gpkg", [box(0)], name="other")
    assert "no longer has" in program.error("locate {here}/other.gpkg") and not program.do("project-status")["changed"]
    assert program.do("locate {here}/moved/vector/a.gpkg")["count"] == 5
    assert listed(program, "duplicate") == [True] + [False] * 4 and program.do("select all")["count"] == 2
    program.do("save-project")
    assert Path("alone/p.alidade").read_text().replace("../moved/", "") == text


def test_render_draws_a_project_as_it_was_left(program):
    program.do(f"open {{here}}/{things()}", "style classes n --breaks 2 --colors #ff0000,#0000ff", "filter 'n < 3'",
               "view 0 -20 50 30", "save-project {here}/p.alidade")
    subprocess.run([PROGRAM, "render", "p.alidade", "-o", "p.png", "--size", "50x50"], check=True)
    bands = gdal.Open("p.png").ReadAsArray()
    assert [bytes(bands[:3, 25, x]).hex() for x in (5, 25, 45)] == ["ff0000", "0000ff", "ffffff"]


def test_settings_outlive_their_field(program):
    program.do(f"open {{here}}/{things()}", "style categories n", "filter 'n > 1'", "labels n",
               "save-project {here}/p.alidade")
    text = Path("p.alidade").read_text()
    sql("a.gpkg", "ALTER TABLE things RENAME n TO m")
    assert len(program.do("open {here}/p.alidade")["warnings"]) == 3 and program.do("select all")["count"] == 3
    program.do("save-project")
    assert Path("p.alidade").read_text() == text
    program.do("style single #010203", "rename-field m n", "rows")
    assert program.do("select all")["count"] == 2 and listed(program, "problem") == [None]
    program.do("open-project {here}/p.alidade --discard", "forget-unused", "save-project")
    assert "n > 1" not in Path("p.alidade").read_text()


def test_undo_brings_back_what_was_drawn_from_a_deleted_field(program):
    program.do(f"open {{here}}/{things()}", "style categories n", "legend hide 3", "filter 'n > 1'")
    before = program.do("symbol --opacity-by n"), program.do("legend")
    assert program.do("delete-field n", "select all")["count"] == 3 and listed(program, "problem")[0].count("“n”") == 3
    program.do("undo")
    assert (program.do("symbol"), program.do("legend")) == before and listed(program, "problem") == [None]


def test_nothing_is_lost_or_replaced_unasked(program):
    program.do(f"open {{here}}/{things()}", "select all", "set n 7")
    assert "--with-edits" in program.error("save-project {here}/p.alidade")
    assert "end in" in program.error("save-project {here}/a.gpkg --without-edits --replace")
    assert "unsaved edits" in program.error("close-project")
    program.do("save-project {here}/p.alidade --with-edits", "view 0 0 5 5")
    assert sql("a.gpkg", "SELECT sum(n) FROM things") == [(21,)] and not program.do("project-status")["changed"]
    program.do("new sketch point", "opacity 0.5", "layer things", "hide")
    assert "scratch" in program.error("save-project --with-edits")
    program.do("layer sketch", "remove --discard")
    assert "has changed" in program.error("open {here}/p.alidade")
    os.chmod("p.alidade", 0o660)
    Path("p.alidade").write_text(Path("p.alidade").read_text() + "# mine\n")
    assert "Another program" in program.error("save-project")
    program.do("save-project --replace")
    assert os.stat("p.alidade").st_mode & 0o777 == 0o660
    os.symlink("../p.alidade", "STATE/link.alidade")
    program.do("open {here}/STATE/link.alidade", "show", "save-project")
    assert os.path.islink("STATE/link.alidade") and "path=a.gpkg" in Path("p.alidade").read_text()


def test_a_bad_file_names_its_cause_and_leaves_the_map_alone(program):
    program.do(f"open {{here}}/{things()}", "save-project {here}/p.alidade")
    text = Path("p.alidade").read_text()
    for bad, cause in [("", "empty"), ("hello", "not an Alidade project"), (text + "\0", "UTF-8"),
                       (text.replace("version=1", "version=2") + "{?", "newer Alidade, in version 2"),
                       (text[:text.index("[Layer 1]")], "[Layer 1]. The section is missing"),
                       (text + "oops", "oops"), (text.replace("path=", "opacity=2\npath="), "opacity"),
                       (text.replace("=a.gpkg", "=/vsizip/a.zip"), "not a file on this computer")]:
        Path("bad.alidade").write_text(bad)
        assert cause in program.error("open {here}/bad.alidade") and listed(program, "kind") == ["vector"]
    Path("windows.alidade").write_bytes(("\ufeff" + text).replace("\n", "\r\n").encode())
    assert "warnings" not in program.do("open {here}/windows.alidade")


def test_a_duplicate_takes_no_edits_and_follows_saves(program):
    program.do(f"open {{here}}/{things()}", "select all", "set n 'n * 10'")
    assert "once they are saved" in program.do("duplicate-layer")["warnings"][0]
    assert program.column("n") == [1, 2, 3] and "duplicate" in program.error("set n 0 --all")
    program.do("filter 'n > 15'", "layer things", "save", "layer 'things copy'")
    assert program.column("n", "--shown") == [20, 30] and listed(program, "outdated") == [False, False]
    program.do("layer things", "remove", "set n 0 --all", "save")
    assert sql("a.gpkg", "SELECT sum(n) FROM things") == [(10,)]

    program.fill("sketch point", "POINT (1 2)")
    program.do("duplicate-layer", "set n 5 --all", "layer sketch")
    assert program.column("n") == [1] and listed(program, "unsaved") == [True, True, False]


def test_styles_follow_a_new_name_into_a_duplicate_and_back_on_reloading(program):
    program.do(f"open {{here}}/{things()}", "style categories n", "filter 'n > 1'", "duplicate-layer", "layer things")
    legend = program.do("legend")
    assert program.do("rename-field n m", "reload --discard", "legend") == legend
    assert program.do("rename-field n m", "save", "layer 'things copy'", "legend") == legend
    assert listed(program, "problem") == [None, None] and listed(program, "recoverable") == [False, False]


def test_an_addition_that_does_not_show_says_why(program):
    program.do(f"open {{here}}/{things()}", "style categories n", "select fid 1", "copy")
    assert "legend" in program.do("legend hide 1", "paste")["warnings"][0]
    assert "scale" in program.do("legend show-all", "display --farthest 1", "paste")["warnings"][0]


def test_groups_hide_and_move_their_layers(program):
    for name in "cba":
        program.do(f"open {{here}}/{write_vector(name + '.gpkg', [box(0, 0, 100)], name=name)}")
    program.do("group G a c", "layer c", "hide", "set-group G --visible off --order 1 --name H")
    assert listed(program) == ["b", "a", "c"] and [hit["layer"] for hit in program.do("pick 50 50")["hits"]] == ["b"]
    program.do("set-group H --visible on", "layer b", "order 1")
    assert program.do("groups")["groups"][0]["layers"] == ["a", "b", "c"]
    program.do("leave-group", "ungroup H")
    assert listed(program, "visible") == [True, False, True] and program.do("groups")["groups"] == []


def test_former_views_bookmarks_and_scales(program):
    program.do(f"open {{here}}/{things()}", "view 0 0 100 100", "bookmark add home", "view 10 10 20 20", "size 200 100")
    assert program.do("view previous")["extent"] == [-50, 0, 150, 100]
    assert program.do("view next")["extent"] == [5, 10, 25, 20] and "no next" in program.error("view next")
    for typed, scale in ("2500", 2500), ("1:2,500", 2500), ("'1 : 1 000 000'", 1e6), ("1/2.5", 2.5), ("1:0,5", 0.5):
        program.do("view scale " + typed)
        assert program.do("camera")["scale"] == pytest.approx(scale)
    assert all("not a scale" in program.error("view scale " + typed) for typed in ("0", "2:3", "1e99", "x"))
    program.do("bookmark rename home start", "view 3d 30 0", "crs EPSG:4326")
    assert program.do("view bookmark start")["extent"][3] == pytest.approx(100 / 111320, rel=0.01)
    assert program.do("bookmark remove start", "view previous", "camera")["tilt"] == 30


def test_the_search_finds_values_names_and_places(program):
    write_vector("a.gpkg", [box(0), box(20), box(40), box(60)], name="streets",
                 label=["Elm Street", "ELM", "Oak", "Elm Street"], n=[1, 2, 3, 0])
    program.do("open {here}/a.gpkg", "bookmark add 'Old elm'", "filter 'n < 3'")

    def titles(text):
        return [find["title"] for find in program.do(f'search "{text}"')["finds"]]

    assert titles("elm") == ["Old elm", "ELM", "Elm Street"] and titles("stree") == ["streets", "Elm Street"]
    assert titles("oak") == [] and program.do("search 2 --go", "rows --selected")["rows"][0]["fid"] == 2
    assert program.do("search 'elm s' --go", "rows --selected")["total"] == 2
    assert titles("48.5, -16") == ["48.5° N, 16° W", "16° S, 48.5° E", "48.5, -16"]
    assert titles("16°30'e 48°15'S") == titles("S 48,25; E 16,5") == ["48.25° S, 16.5° E"]
    camera = program.do("search '5000 7000.5' --go", "camera")
    assert (camera["x"], camera["y"]) == (5000, 7000.5)
