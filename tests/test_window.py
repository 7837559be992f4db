import pytest

import clouds
from support import BARE_DESKTOP, Alidade, becomes, box, find_windows, read_shapes, sql, write_vector, xdotool


class Window(Alidade):
    """Shows 0 to 100 each way. Places are in those units, and may lie beyond the map, in the panels."""

    def __init__(self, display, scale):
        super().__init__("--window", DISPLAY=display, GDK_SCALE=str(scale), **BARE_DESKTOP)
        self.display, self.unit = display, 5 * scale
        self.do("open " + write_vector("a.gpkg", [box(10, 10, 30), box(60, 10, 30)], height=[1.5, 2.5]))
        self.origin = self.do(f"size {500 * scale} {500 * scale}")["origin"]
        self.do("view 0 0 100 100", "frame")
        self.id = find_windows(display)[-1]
        self.xdotool(f"windowfocus --sync {self.id}")

    def xdotool(self, words):
        return xdotool(self.display, words)

    def at(self, x, y, then=""):
        left, top = self.origin[0] + x * self.unit, self.origin[1] + (100 - y) * self.unit
        self.xdotool(f"mousemove --window {self.id} {left} {top} sleep 0.1 {then}")
        self.do("frame", "frame")

    def selected(self):
        return [row["fid"] for row in self.do("rows --selected")["rows"]]


@pytest.fixture
def window(display, request):
    window = Window(display, getattr(request, "param", 1))
    yield window
    assert window.finish() == 0


@pytest.mark.parametrize("window", [1, 2], indirect=True)
def test_select_move_undo_and_save(window):
    window.at(75, 25, "click 1")
    becomes(window.selected, [2])
    window.at(14, 50, "keydown shift mousedown 1")
    window.at(25, 30, "mouseup 1 keyup shift key 3")
    becomes(window.selected, [1, 2])

    window.at(25, 25, "mousedown 1")
    window.at(25, 65, "mouseup 1 key ctrl+s")
    becomes(lambda: read_shapes("a.gpkg"), [box(10, 50, 30), box(60, 50, 30)])
    window.do("rows")
    window.xdotool("key ctrl+z ctrl+s")
    becomes(lambda: read_shapes("a.gpkg"), [box(10, 10, 30), box(60, 10, 30)])


def test_a_typed_value_is_saved_even_without_enter(window):
    window.at(25, 25, "click 1")
    becomes(window.selected, [1])
    window.at(150, 74, "click 1 key ctrl+a 7 period 2 5 ctrl+s")
    becomes(lambda: sql("a.gpkg", "SELECT height FROM things"), [(7.25,), (2.5,)])


def test_undo_in_a_field_takes_back_typing_and_then_edits(window):
    window.do("filter 'height > 0'", "select fid 1", "add-field floors integer", "set floors 3", "select none")
    window.at(25, 25, "click 1")
    becomes(window.selected, [1])
    window.at(150, 74, "click 1 key ctrl+a 9 Tab sleep 0.3 key 4 ctrl+z End 8 Tab")
    window.at(150, 74, "click 1 key ctrl+s")
    becomes(lambda: window.do("layers")["layers"][0]["unsaved"], False)
    assert window.column("height") == [9, 2.5] and window.column("floors") == [38, None]
    window.xdotool("key ctrl+z")
    becomes(lambda: window.column("floors"), [3, None])
    assert window.column("height") == [9, 2.5]


def test_the_panels_keep_their_place_at_any_size(window):
    for size in ("1100 700", "300 400", "500 500"):
        assert window.do("size " + size)["origin"] == window.origin


def test_the_wheel_zooms_at_the_pointer(window):
    window.at(90, 40, "click --repeat 3 4")
    becomes(lambda: window.do("pick 250 450")["hits"][:1] and window.do("snap 450 300")["kind"], "vertex")
    assert window.do("snap 450 300")["x"] == 90


@pytest.mark.parametrize("keys, heights", [("Return", [9, 9]), ("alt+d", [1.5, 2.5])])
def test_closing_offers_to_save_or_discard(display, keys, heights):
    window = Window(display, 1)
    window.do("select all", "set height 9")
    window.at(50, 90, "click 1 key ctrl+q sleep 1")
    # Older toolkits give the question a window of its own.
    window.xdotool(f"windowfocus --sync {find_windows(display)[-1]} key {keys}")
    assert window.process.wait(30) == 1
    assert [height for height, in sql("a.gpkg", "SELECT height FROM things")] == heights


def test_a_polygon_is_drawn_by_pointer_and_keys_and_takes_its_attributes(window):
    window.at(20, 60, "key 4 click 1")
    window.at(30, 65, "key 4 0 less 9 0 Return")
    window.at(70, 70, "click 1 key BackSpace")
    window.at(50, 80, "click 1 sleep 0.5 click 3")
    becomes(window.selected, [3])
    window.xdotool("key 7 period 5 Return ctrl+s")
    becomes(lambda: sql("a.gpkg", "SELECT height FROM things"), [(1.5,), (2.5,), (7.5,)])
    assert window.do("measure")["area"] == pytest.approx(400, rel=0.01)
    assert window.do("geometry 3")["wkt"].count(",") == 3


def test_a_typed_height_applies_on_leaving_and_not_after_escape(window):
    window.fill("mast pointz", "POINT Z (50 70 3)")
    window.do("select all", "tool vertex")
    window.at(50, 70, "click 1 sleep 0.5")
    window.at(150, 64, "click 1 key ctrl+a 9 Escape")
    window.at(150, 64, "click 1 key End 5 Tab")
    becomes(window.shapes, {1: "POINT Z (50 70 35)"})


def test_a_removed_layer_comes_back_from_its_toast(window):
    def names():
        return [layer["name"] for layer in window.do("layers")["layers"]]

    window.do("open " + write_vector("b.gpkg", [box(0)], "upper"), "layer things", "remove", "frame")
    assert names() == ["upper"]
    window.at(50, 50, "sleep 0.8")
    window.at(82, 4, "click 1")
    becomes(names, ["upper", "things"])
    assert window.column("height") == [1.5, 2.5]


def test_undo_and_tool_keys_spare_a_sketch(window):
    window.at(20, 60, "key 4 click 1")
    window.at(60, 60, "click 1")
    window.at(80, 80, "click 1 key r Caps_Lock ctrl+z Caps_Lock")
    window.at(20, 80, "click 1 key Return")
    becomes(window.selected, [3])
    assert window.do("measure")["area"] == pytest.approx(400, rel=0.01)


def test_quick_messages_and_a_prompt_with_the_pointer_on_the_map(window):
    window.at(50, 60, "key --repeat 12 --delay 90 Delete")
    window.at(150, 5, "key ctrl+a ctrl+m")
    window.at(50, 60, "key Return")
    becomes(lambda: len(window.column("height")), 1)


def test_split_merge_copy_paste_and_delete(window):
    window.at(25, 5, "key 7 click 1")
    window.at(25, 55, "click --repeat 2 --delay 60 1")
    becomes(lambda: window.column("height"), [1.5, 2.5, 1.5])
    window.do("select fid 1 3")
    window.xdotool("key 1 ctrl+m sleep 0.3 key Return")
    becomes(lambda: window.column("height"), [1.5, 2.5])
    window.do("select fid 2")
    window.xdotool("key ctrl+c Delete")
    becomes(lambda: window.column("height"), [1.5])
    window.xdotool("key ctrl+v")
    becomes(window.selected, [4])
    assert window.column("height") == [1.5, 2.5] and window.do("geometry 4")["wkt"].startswith("POLYGON ((60 10,")


def test_a_completed_condition_selects(window):
    window.xdotool("key ctrl+F3 h e i Tab greater 2 Return")
    becomes(window.selected, [2])
    window.at(50, 80, "click 1 key ctrl+r")
    becomes(window.selected, [1, 2])


def test_the_lasso_takes_what_its_loop_touches(window):
    window.at(50, 60, "key o sleep 0.2 mousedown 1")
    window.at(70, 30)
    window.at(80, 60, "mouseup 1")
    becomes(window.selected, [2])


def test_points_are_selected_in_a_profile_deleted_and_saved(window):
    records = clouds.scatter(10_000)
    window.do("open " + clouds.write("b.las", records), "view 0 0 100 100", "tool profile")
    window.at(20, 50, "mousedown 1")
    window.at(80, 50, "mouseup 1")
    assert window.do("frame", "profile --width 0.5")["count"] == 61
    window.xdotool("key Page_Up Page_Up")
    becomes(lambda: [point["fid"] for point in window.do("profile --points")["points"][:1]], [5120])
    window.at(16, -8.2, "keydown shift mousedown 1")
    window.at(98, -32, "mouseup 1 keyup shift")
    becomes(window.selected, list(range(5120, 5181)))
    window.xdotool("key Delete ctrl+s")
    becomes(lambda: len(clouds.read("b.las")), 10_000 - 61)


def test_a_save_waits_for_a_calculation_in_the_background(window):
    window.do("open " + clouds.write("b.las", clouds.scatter(1_000_000, 0)), "view 0 0 100 100")
    window.xdotool("key ctrl+i")
    becomes(lambda: len(find_windows(window.display)), 2)
    window.xdotool(f"windowfocus --sync {find_windows(window.display)[-1]} sleep 0.5 type 2+$area+$length+0")
    window.xdotool(f"key Return windowfocus --sync {window.id} key ctrl+s")
    becomes(lambda: clouds.read("b.las")[-1, 15] & 31, 2)


def test_keys_group_search_and_save_a_project_with_its_edits(window):
    window.do("save-project p.alidade", "select fid 1", "set height 9")
    window.at(50, 90, "click 1 key ctrl+g sleep 0.5 key B l o c k Return")
    becomes(lambda: [group["name"] for group in window.do("groups")["groups"]], ["Block"])
    window.xdotool("key ctrl+k sleep 0.5 key 2 period 5 Return")
    becomes(window.selected, [2])
    window.xdotool("key alt+Left ctrl+s")
    becomes(lambda: window.do("project-status")["changed"], False)
    assert window.do("camera")["x"] == 50 and sql("a.gpkg", "SELECT max(height) FROM things") == [(9,)]
