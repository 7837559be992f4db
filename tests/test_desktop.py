"""What makes the program at home on a desktop: its installed files, its languages and its one window."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BARE_DESKTOP, PROGRAM, Alidade, becomes, box, find_windows, write_vector, xdotool

ROOT = Path(__file__).parent.parent
BUILD = Path(PROGRAM).parent.parent
APP_ID = os.environ["ALIDADE_APP_ID"]
LANGUAGES = re.findall(r"^\w+", (ROOT / "po/LINGUAS").read_text(), re.MULTILINE)


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options).stdout


@pytest.fixture(scope="module")
def share(tmp_path_factory):
    """Installed, and then moved."""
    staging, prefix = tmp_path_factory.mktemp("staging"), tmp_path_factory.mktemp("moved") / "prefix"
    subprocess.run(["meson", "install", "--no-rebuild", "--quiet", "-C", BUILD, "--destdir", staging], check=True)
    shutil.move(next(staging.glob("**/bin")).parent, prefix)
    subprocess.run(["glib-compile-schemas", "--strict", prefix / "share/glib-2.0/schemas"], check=True)
    return prefix / "share"


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    for name in ("de_DE", "tr_TR"):
        subprocess.run(["localedef", "-i", name, "-f", "UTF-8", folder / f"{name}.UTF-8"], check=True)
    return folder


def test_the_desktop_file_and_manual_page_are_valid(share):
    assert output("desktop-file-validate", "--no-hints", share / f"applications/{APP_ID}.desktop") == ""
    assert output("groff", "-man", "-ww", "-z", share / "man/man1/alidade.1") == ""


def test_the_metainfo_lacks_only_what_the_owner_has_to_supply(share):
    report = output("appstreamcli", "validate", "--no-net", "--no-color", share / f"metainfo/{APP_ID}.metainfo.xml")
    assert "Validation" in report
    assert set(re.findall(r"^[EW]: \S+ (\S+)", report, re.MULTILINE)) <= {"url-homepage-missing"}


@pytest.mark.parametrize("name", ["scalable/apps/{}.svg", "symbolic/apps/{}-symbolic.svg"])
def test_an_icon_renders(share, name):
    assert output("rsvg-convert", "-o", "icon.png", share / "icons/hicolor" / name.format(APP_ID)) == ""


@pytest.mark.parametrize("ending", "alidade gpkg shp fgb geojson gml gpx kml tif las laz".split())
def test_the_file_manager_offers_alidade(share, ending):
    subprocess.run(["update-mime-database", share / "mime"], check=True, stderr=subprocess.DEVNULL)
    Path("a." + ending).write_bytes(b"\0\1")
    info = output("gio", "info", "-a", "standard::content-type", "a." + ending,
                  env=os.environ | {"XDG_DATA_DIRS": f"{share}:/usr/share"})
    assert info.split()[-1] + ";" in (share / f"applications/{APP_ID}.desktop").read_text()


def test_every_file_with_messages_is_listed():
    files = [*ROOT.glob("data/ui/*.ui"), *ROOT.glob("src/**/*.[ch]")]
    speaking = {file for file in files if re.search(r'_ ?\("|ngettext|translatable=', file.read_text())}
    listed = {ROOT / name for name in (ROOT / "po/POTFILES").read_text().split()}
    assert speaking | set(ROOT.glob("data/*.in")) == listed


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_translation_is_complete(tmp_path, language):
    translation = ROOT / f"po/{language}.po"
    subprocess.run([ROOT / "po/extract", tmp_path / "messages.pot"], check=True)
    assert output("msgcmp", translation, "messages.pot") == ""
    assert output("msgfmt", "--check-format", "--check-domain", "-o", "checked.mo", translation) == ""


def test_an_installed_program_finds_its_translations(share, locales):
    environment = os.environ | {"LOCPATH": str(locales), "LC_ALL": "de_DE.UTF-8"}
    assert "Es gibt keinen Layer" in output(share.parent / "bin/alidade", "run", input="save", env=environment)


@pytest.mark.parametrize("locale", ["de_DE", "tr_TR"])
def test_numbers_are_the_same_in_any_locale(locales, locale):
    def run(name):
        os.mkdir(name)
        program = Alidade(LOCPATH=str(locales), LC_ALL=f"{name}.UTF-8", LANGUAGE="en")
        replies = [program.do(line) for line in [
            "open " + write_vector(f"{name}/a.shp", [box(0.5), box(20.25)], ID=[1.5, 1234.25]), "select all",
            "set id 'id * 1.5e-1 + CEIL(0.5)'", "move 0.125 -1e-3", f"export {name}/b.gpkg", f"open {name}/b.gpkg",
            "select where 'id is not null'", "set id 'id / 3'", "save", "rows", "geometry 1", "style ramp id",
            "style classes id --breaks 0.5,1.25", "crs '+proj=merc +k=0.5 +ellps=WGS84'", "view full", "pick 300 400"]]
        assert program.finish() == 0
        return repr(replies).replace(f"/{name}/", "/")

    assert run(locale) == run("C")


@pytest.fixture
def session(display):
    bus = subprocess.Popen(["dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:tmpdir=/tmp"],
                           stdout=subprocess.PIPE, text=True, env=os.environ | {"XDG_DATA_DIRS": "/nonexistent"})
    yield os.environ | BARE_DESKTOP | {"DISPLAY": display, "DBUS_SESSION_BUS_ADDRESS": bus.stdout.readline().strip()}
    bus.terminate()
    bus.wait()


@pytest.fixture
def launch(share, session):
    def start(*paths):
        started.append(subprocess.Popen([share.parent / "bin/alidade", *paths], env=session))
        return started[-1]

    started = []
    yield start
    for process in started:
        process.kill()
        process.wait()


def quit_window(display, process):
    xdotool(display, f"windowfocus --sync {find_windows(display)[0]} key ctrl+q")
    assert process.wait(30) == 0


def test_a_second_file_opens_in_the_running_window(display, launch):
    first = launch(write_vector("a.gpkg", [box(0)], "first"))
    window, = find_windows(display)
    assert launch(write_vector("b.gpkg", [box(0)], "second")).wait(30) == 0
    becomes(lambda: xdotool(display, f"getwindowname {window}").strip(), "second")
    assert find_windows(display) == [window]
    quit_window(display, first)


def test_the_window_keeps_its_size(display, launch):
    first = launch()
    xdotool(display, f"windowsize --sync {find_windows(display)[0]} 1111 777 sleep 1")
    quit_window(display, first)
    second = launch()
    becomes(lambda: xdotool(display, f"getwindowgeometry {find_windows(display)[0]}").split()[-1], "1111x777")
    quit_window(display, second)


def test_a_lone_file_behind_the_portal_is_refused_and_its_folder_is_not(tmp_path):
    os.makedirs("run/doc/1a2b/folder")
    program = Alidade(XDG_RUNTIME_DIR=str(tmp_path / "run"))
    assert "folder" in program.error("open " + write_vector("run/doc/1a2b/a.gpkg", [box(0)]))
    program.do("open " + write_vector("run/doc/1a2b/folder/a.gpkg", [box(0)]), "select all", "move 1 1", "save")
    assert "folder" in program.error("export run/doc/1a2b/b.gpkg")
    assert program.finish() == 1


def test_the_window_asks_for_the_folder_of_a_lone_file(tmp_path, display, session, launch):
    os.makedirs("run/doc/1a2b")
    os.mkdir("home")
    session.update(XDG_RUNTIME_DIR=str(tmp_path / "run"), HOME=str(tmp_path / "home"))
    process = launch(shutil.copy2(write_vector("home/a.gpkg", [box(0)], "reached"), "run/doc/1a2b"))
    window = find_windows(display)[0]
    xdotool(display, "sleep 2")
    xdotool(display, f"windowfocus --sync {find_windows(display)[-1]} key Return")
    chooser = xdotool(display, "search --sync --onlyvisible --name Choose.the").strip()
    xdotool(display, f"sleep 1 windowfocus --sync {chooser} sleep 1 key ctrl+l sleep 1 key asciitilde slash sleep 1")
    xdotool(display, "key Delete Return")  # without any completion
    becomes(lambda: xdotool(display, f"getwindowname {window}").strip(), "reached")
    quit_window(display, process)


def test_the_window_works_on_wayland(tmp_path):
    environment = {"XDG_RUNTIME_DIR": str(tmp_path), "WAYLAND_DISPLAY": "w"}
    weston = subprocess.Popen("weston --backend=headless-backend.so --socket=w --width=1600 --height=1000".split(),
                              env=os.environ | environment, stderr=subprocess.DEVNULL)
    try:
        becomes(Path("w").exists, True)
        program = Alidade("--window", GDK_BACKEND="wayland", **BARE_DESKTOP | environment)
        program.do("open " + write_vector("a.gpkg", [box(0)]), "size 600 400", "style single #123456")
        assert program.colors((300, 200)) == ["#123456"] and program.do("pick 300 200")["hits"]
        assert program.finish() == 0
    finally:
        weston.terminate()
        weston.wait()
