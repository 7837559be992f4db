"""The legend and the histogram, by pointer and keys."""

from support import BARE_DESKTOP, Alidade, becomes, box, find_windows, write_vector, xdotool


def test_the_legend_and_the_histogram_change_the_style(display):
    def legend(key):
        return [entry[key] for entry in window.do("legend")["legend"]]

    def act(x, y, words):
        xdotool(display, f"mousemove --window {window_id} {left + x} {top + y} sleep 0.1 {words}")
        window.do("frame", "frame")

    window = Alidade("--window", DISPLAY=display, **BARE_DESKTOP)
    window.do("open " + write_vector("a.gpkg", [box(10 * n) for n in range(10)], v=list(range(10))))
    left, top = window.do("style classes v --breaks 5", "size 500 600")["origin"]
    window.do("frame", "frame")
    window_id = find_windows(display)[-1]
    xdotool(display, f"windowfocus --sync {window_id}")

    act(-120, 78, "click 1")
    becomes(lambda: window.column("v", "--selected"), [0, 1, 2, 3, 4])
    act(-202, 78, "click 1")
    becomes(lambda: legend("shown"), [False, True])

    act(622, 28, "click 1 sleep 0.5")
    act(655, 470, "mousedown 1")
    act(790, 470, "")
    becomes(lambda: legend("count"), [10, 0])
    act(790, 470, "mouseup 1 key Left Left")
    becomes(lambda: legend("count"), [8, 2])
    act(790, 470, "key Delete")
    becomes(lambda: legend("count"), [10])
    assert window.finish() == 0
