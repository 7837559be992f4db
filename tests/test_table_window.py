"""The attribute table, the inspector of many features and the summary, in the real window."""

import pytest

from support import BARE_DESKTOP, Alidade, becomes, box, find_windows, write_vector, xdotool


class Table(Alidade):
    """The table has the focus. Places are in pixels from the map's top left corner; the map is 600 by 400."""

    def __init__(self, display):
        super().__init__("--window", DISPLAY=display, **BARE_DESKTOP)
        self.display = display
        self.do("open " + write_vector("a.gpkg", [box(20 * i) for i in range(4)], n=[3, 1, 4, 2],
                                       word=["ash", "<b>", "elm", "ash"]), "frame")
        self.id = find_windows(display)[-1]
        self.send(f"windowfocus --sync {self.id} key F6 sleep 0.3")
        self.origin = self.do("size 600 400")["origin"]
        self.do("view 0 -20 75 30", "frame")

    def send(self, words):
        xdotool(self.display, words + " sleep 0.1")
        self.do("frame", "frame")

    def at(self, x, y, then="click 1"):
        self.send(f"mousemove --window {self.id} {self.origin[0] + x} {self.origin[1] + y} sleep 0.1 {then}")

    def selects(self, *fids):
        becomes(lambda: [row["fid"] for row in self.do("rows --selected")["rows"]], list(fids))

    def holds(self, field, values):
        becomes(lambda: self.column(field), values)


@pytest.fixture
def table(display):
    table = Table(display)
    yield table
    assert table.finish() == 0


def test_sorting_searching_and_the_shared_selection(table):
    table.at(60, 496)
    table.send("key Down shift+Down")
    table.selects(1, 4)
    table.at(60, 496)
    table.send("key ctrl+Home ctrl+Down ctrl+Down ctrl+space")
    table.selects(3, 4)

    table.at(200, 200)
    table.selects(2)
    table.send("key F6 F6 Up")
    table.selects(4)
    table.send("key ctrl+f A s Return ctrl+a")
    table.selects(1, 4)
    table.send("key ctrl+End ctrl+Return")
    becomes(lambda: [row["fid"] for row in table.do("rows --visible")["rows"]], [4])


def test_cells_are_typed_copied_and_pasted(table):
    table.do("add-field ok boolean", "frame")
    table.send("key 7 Return 2 period 5 Return Escape Return End 0 Tab o a k Tab Return")
    table.holds("ok", [None, True, None, None])
    assert table.column("n") == [7, 10, 4, 2] and table.column("word")[1] == "oak"

    table.send("key Home shift+Up shift+Right ctrl+c ctrl+End Up Home ctrl+v")
    table.holds("word", ["ash", "oak", "ash", "oak"])
    table.send("key Delete")
    table.holds("n", [7, 10, None, None])
    table.send("key ctrl+z ctrl+z")
    table.holds("n", [7, 10, 4, 2])

    # With the first column hidden, the second is where the cursor starts.
    table.send("key Home alt+Down sleep 0.4 key h sleep 0.3 key ctrl+Home x")
    table.at(200, 200)
    table.holds("word", ["x", "oak", "elm", "ash"])


def test_leaving_the_calendar_applies_nothing(table):
    table.do("add-field day date", "select fid 1", "set day \"'2024-02-10'\"", "frame")
    for keys, day in ("Escape", "2024-02-10"), ("Return", "2024-01-10"):
        table.send("key End Return alt+Down sleep 0.4 key Tab space Escape sleep 0.3 key " + keys)
        table.holds("day", [day, None, None, None])


def test_the_inspector_sets_many_only_when_typed_in(table):
    table.do("select fid 1 2 4", "frame")
    table.at(800, 172, "click 1 key 5 BackSpace Tab Tab")
    assert table.do("history")["steps"] == []
    table.at(800, 172, "click 1 key 9 Return")
    table.holds("n", [9, 9, 4, 9])
    assert table.do("history")["done"] == 1


def test_bars_select_and_narrow_the_filter(table):
    table.do("filter 'n > 1'", "frame")
    table.send("key Right alt+Down sleep 0.4 key s sleep 0.3 key Down")
    table.selects(1, 4)
    table.send("key shift+Down")
    table.selects(1, 3, 4)
    table.send("key Escape shift+Tab space Tab Down Down")
    becomes(lambda: table.column("n", "--shown"), [4])
    table.send("key Escape")
    becomes(lambda: table.column("n", "--shown"), [3, 4, 2])
