import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from support import PROGRAM, box, write_vector

ROOT = Path(__file__).parent.parent


def run(*arguments, script=b"", **environment):
    return subprocess.run([PROGRAM, *arguments], input=script, capture_output=True, env=os.environ | environment)


def outcomes(result):
    return [json.loads(line)["ok"] for line in result.stdout.splitlines()]


def test_version_and_help_need_no_display():
    assert re.fullmatch(rb"Alidade \d+\.\d+\.\d+\n", run("--version").stdout)
    assert b"alidade run" in run("--help").stdout


def test_the_window_without_a_display_says_so():
    result = run(GDK_BACKEND="x11")
    assert result.returncode == 1 and b"no display" in result.stderr


def test_the_manual_has_every_command():
    usages = run("run", "--help").stdout.decode().split("Commands:\n")[1].strip().splitlines()
    manual = (ROOT / "docs/scripting.md").read_text()
    assert len(usages) > 30 and [usage for usage in usages if f"`{usage.strip()}`" not in manual] == []


def test_the_first_failure_ends_the_run_unless_told_otherwise():
    script = b"layers\nundo\nlayers\n"
    stopped, kept_going = run("run", script=script), run("run", "--keep-going", script=script)
    assert (outcomes(stopped), stopped.returncode) == ([True, False], 1)
    assert (outcomes(kept_going), kept_going.returncode) == ([True, False, True], 1)


def test_a_script_saved_on_windows_runs():
    Path("script").write_bytes(b"\xef\xbb\xbf# comment\r\n\r\n  size 10 10 \r\nlayers")
    result = run("run", "script")
    assert (outcomes(result), result.returncode) == ([True, True], 0)


def test_a_script_that_cannot_be_read_is_reported():
    assert b"absent" in run("run", "absent").stderr
    assert b"UTF-8" in run("run", script="layers\n".encode("utf-16")).stderr
    assert b"UTF-8" in run("run", script=b"open K\xf6ln.shp\n").stdout


def test_replies_are_utf8_in_any_locale():
    write_vector("a.gpkg", [box(0)], "Łąka")
    assert json.loads(run("run", script=b"open a.gpkg", LC_ALL="C").stdout)["layers"][0]["name"] == "Łąka"


def test_unsaved_edits_are_mentioned_at_the_end():
    write_vector("a.gpkg", [box(0)])
    assert b"were not saved" in run("run", script=b"open a.gpkg\nselect all\nmove 1 1").stderr


def test_without_opengl_only_drawing_fails():
    write_vector("a.gpkg", [box(0)])
    result = run("run", "--keep-going", script=b"open a.gpkg\nframe\nrows", __EGL_VENDOR_LIBRARY_FILENAMES="none")
    assert outcomes(result) == [True, False, True] and b"OpenGL" in result.stdout


@pytest.mark.parametrize("line, cause", [
    ("frobnicate", "no command"), ("select", "select where EXPR"), ("select where n > 1", "quotes"),
    ("size 10", "size W H"), ("size 0 5", "from 1 to"), ("view 0 0 1,5 2", "1,5"), ("view 1 1 1 1", "no size"),
    ("rows --sorted", "--sorted"), ("rows --sort", "needs a value"), ("open 'a", "quotes"), ("pick 100 0", "0 to 99"),
    ("crs EPSG:999999", "999999"), ("layer nowhere", "nowhere"), ("geometry 9", "9"), ("tool select", "--window"),
    ("frame a.gpkg", ".png"), ("frame no/such/folder.png", "folder.png"), ("style single red", "#4c8cbf"),
])
def test_a_mistake_is_named(alidade, line, cause):
    alidade.do("open " + write_vector("a.gpkg", [box(0)], n=[1]))
    assert cause in alidade.error(line)
