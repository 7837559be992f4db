"""The logic of the attribute table, through scripts."""

import math
import shlex
from collections import Counter

import pytest

from support import box, write_las, write_vector

ROWS = 9000  # more than are sorted at once


def fids(alidade, options=""):
    return [row["fid"] for row in alidade.do(f"rows {options}")["rows"]]


def paste(text, options=""):
    escaped = text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n")
    return f"paste-cells {shlex.quote(escaped)} {options}"


@pytest.fixture
def columns(alidade, rng):
    def column(make):
        return [None if rng.random() < 0.02 else make(i) for i in range(ROWS)]

    values = dict(few=column(lambda i: rng.randrange(-3, 4)), falling=column(lambda i: 2**60 - i),
                  real=column(lambda i: round(rng.gauss(0, 1), 1)),
                  word=column(lambda i: "".join(rng.choices("ab'Ü", k=rng.randrange(1, 7)))))
    alidade.do("open " + write_vector("a.gpkg", [None] * ROWS, **values))
    return values


@pytest.fixture
def small(alidade):
    alidade.do("open " + write_vector("a.gpkg", [box(0), box(20), box(40), box(60)], n=[3, 1, None, 2],
                                      word=["Straße", "=1+1", 'a\t"b"\nc ', ""], share=[0.1, 1 / 3, None, -2e-300]))
    return alidade


def test_any_page_is_that_of_a_stable_sort(alidade, columns, rng):
    for field, values in columns.items():
        for descending in (False, True):
            order = sorted(range(1, ROWS + 1), reverse=descending,
                           key=lambda fid: (values[fid - 1] is not None, values[fid - 1] or 0))
            for start in (0, 480, rng.randrange(ROWS), ROWS - 20):
                options = f"--sort {field} --start {start} --count 60" + " --descending" * descending
                assert fids(alidade, options) == order[start:start + 60], options


def test_search_finds_parts_of_texts_and_whole_numbers(alidade, columns):
    assert fids(alidade, "--search Aü") == [i + 1 for i, word in enumerate(columns["word"]) if "aÜ" in (word or "")]
    twos = [i + 1 for i in range(ROWS) if -2 in (columns["few"][i], columns["real"][i])]
    assert fids(alidade, "--search -2 --start 700 --count 99") == twos[700:799] != []
    assert fids(alidade, f"--search {columns['falling'][5] or columns['falling'][6]}") in ([6], [7])


def test_row_modes(small):
    small.do("select fid 1", "set n 5", "select fid 2", "delete", f"add '{box(80)}'", "filter 'n > 0'",
             "view 35 0 75 10", "select fid 4")
    assert {mode: fids(small, mode) for mode in ("", "--shown", "--selected", "--visible", "--edited")} == {
        "": [1, 3, 4, 5], "--shown": [1, 4], "--selected": [4], "--visible": [4], "--edited": [1, 5]}
    assert fids(small, "--edited --search STRASSE") == [1]
    assert "either" in small.error("rows --edited --selected") and "--sort" in small.error("rows --descending")


def test_copied_cells_paste_back_as_they_were(small):
    before = small.state()
    text = small.do("copy-cells")["text"]
    assert text.startswith("3\tStraße\t0.1\n1\t'=1+1\t0.3333333333333333\n")
    assert small.do("copy-cells share n --names --count 1")["text"] == "share\tn\n0.1\t3\n"
    assert small.do(paste(text), "history")["done"] == 0
    small.do(paste("7"))
    assert small.column("n") == [7] * 4 and small.column("word") == ["7"] * 4
    small.do(paste(text))
    assert small.state() == before


def test_a_paste_follows_the_order_of_the_table_and_is_one_step(small):
    before = small.state()
    small.do(paste("10\tx\n\ty\n", "n word --sort n --descending --start 1"))
    assert small.column("n") == [3, None, None, 10] and small.column("word")[1::2] == ["y", "x"]
    small.do("undo")
    assert small.state() == before


@pytest.mark.parametrize("text, options, words", [
    ("a\t1\nb\t2.5", "word n --start 2", "Feature 4: “2.5”"),
    ("1\n2", "n --start 3", "2 × 1"),
    ("1\t2", "n", "1 × 2"),
    ("1\t2", "n N", "twice"),
    ("", "", "no text"),
])
def test_a_refused_paste_changes_nothing(small, text, options, words):
    before = small.state()
    assert words in small.error(paste(text, options))
    assert small.state() == before and small.do("history")["steps"] == []


def test_locked_layers_and_the_places_of_points_are_only_read(small):
    small.do("lock on")
    assert "locked" in small.error(paste("1"))
    small.do("open " + write_las("a.las", [(1, 1, z, 2, 0, 0, 0) for z in (0.07, 9, 0.57)]))
    assert fids(small, "--sort z --descending") == [1, 2, 0] and fids(small, "--search 0.57") == [2]
    assert fids(small, "--edited") == [] and "read-only" in small.error(paste("1", "z"))
    small.do(paste("2\n5", "classification"))
    assert small.column("classification") == [2, 5, 2] and fids(small, "--edited") == [1]


def test_each_bar_holds_the_rows_that_its_condition_selects(alidade, columns):
    for field, values in columns.items():
        summary = alidade.do(f"summary {field}")
        assert (summary["count"], summary["nulls"]) == (ROWS - values.count(None), values.count(None))
        for bar in summary["bars"]:
            assert alidade.do("select where " + shlex.quote(bar["condition"]))["count"] == bar["rows"], bar
        if field in ("few", "word"):
            assert [bar["rows"] for bar in summary["bars"]] == [n for _, n in Counter(values).most_common(50)]
            assert summary["groups"] == len(set(values))
        else:
            assert sum(bar["rows"] for bar in summary["bars"]) == summary["count"]


def test_totals_of_groups(alidade, columns):
    for field in ("real", "falling"):
        bars = alidade.do(f"summary {field} --by few")["bars"]
        assert len(bars) == 8 and [bar["sum"] for bar in bars] == sorted((bar["sum"] for bar in bars), reverse=True)
        for bar in bars:
            values = [v for v, key in zip(columns[field], columns["few"]) if key == bar["value"] and v is not None]
            assert (bar["count"], bar["minimum"], bar["maximum"]) == (len(values), min(values), max(values))
            assert (bar["sum"], bar["mean"]) == pytest.approx((math.fsum(values), math.fsum(values) / len(values)))


def test_sums_are_exact_and_infinities_have_a_bin(alidade):
    whole, real = [2**62, 2**62, -2**62, 1] + [0] * 16, [math.inf, -1e308, 1e308] + [float(n) for n in range(17)]
    alidade.do("open " + write_vector("a.gpkg", [None] * 20, whole=whole, real=real, same=["a"] * 19 + [None]))
    assert alidade.do("summary whole")["sum"] == 2**62 + 1
    bars = alidade.do("summary real")["bars"]
    assert sum(bar["rows"] for bar in bars) == 20 and bars[-1]["rows"] == 2
    assert not alidade.do("summary same")["uniform"]
    assert alidade.do("select fid 1 2", "summary same --selected")["uniform"]
