import sqlite3

import pytest

from support import box, write_vector


def selected(alidade, command):
    alidade.do(command)
    return alidade.column("n", "--selected")


def random_number(rng, depth):
    if depth == 0:
        return rng.choice(["i", "r", "n % 5", "length(s)", str(rng.randint(-3, 3)), "NULL"])
    a, b, c = random_number(rng, depth - 1), random_number(rng, depth - 1), random_condition(rng, depth - 1)
    return rng.choice([f"{a} + {b}", f"({a}) * ({b})", f"abs({a})", f"coalesce({a}, {b})", f"nullif({a}, {b})",
                       f"CASE WHEN {c} THEN {a} ELSE {b} END", f"CASE {a} WHEN 1 THEN {b} WHEN 2 THEN 7 END"])


def random_condition(rng, depth):
    a, b, no = random_number(rng, depth), random_number(rng, depth), rng.choice(["", "NOT"])
    text = rng.choice(["s", "s || i", "trim(s)", "replace(s, 'a', 'ab')", "substr(s, 2, 2)", "coalesce(s, 'b')"])
    pattern = "".join(rng.choices("ab%_ö", k=rng.randrange(5)))
    choices = [f"{a} {rng.choice(['=', '<>', '<', '>=', 'IS', 'IS NOT'])} {b}", f"{a} {no} IN ({b}, 1, 2.5)",
               f"{a} {no} BETWEEN {b} AND 3", f"{text} {no} LIKE '{pattern}'", f"{text} < 'ab'"]
    if depth > 0:
        x, y = random_condition(rng, depth - 1), random_condition(rng, depth - 1)
        choices += [f"{x} AND {y}", f"{x} OR NOT {y}", f"NOT ({x} OR {y})"]
    return rng.choice(choices)


def test_random_conditions_agree_with_sqlite(alidade, rng):
    def values(make):
        return [None if n % 7 == rng.randrange(1, 7) else make() for n in range(600)]

    path = write_vector("a.gpkg", [None] * 600, n=list(range(600)), i=values(lambda: rng.randint(-4, 4)),
                        r=values(lambda: rng.randint(-8, 8) / 2),
                        s=values(lambda: "".join(rng.choices("abAö ", k=rng.randrange(5)))))
    alidade.do("open " + path)
    database = sqlite3.connect(f"file:{path}?immutable=1", uri=True)
    database.execute("PRAGMA case_sensitive_like = ON")
    for _ in range(400):
        condition = random_condition(rng, rng.randrange(3))
        expected = [n for n, in database.execute(f"SELECT n FROM things WHERE {condition} ORDER BY n")]
        assert selected(alidade, f'select where "{condition}"') == expected, condition


def test_threads_share_a_long_table(alidade):
    with open("long.csv", "w") as file:
        file.write("n,s\n" + "".join(f"{n},t{n % 10}\n" for n in range(150_000)))
    alidade.do("open long.csv")
    assert alidade.do("select where \"upper(s) ~ '^T3' AND n > mean(n)\"")["count"] == 7500
    assert "too large" in alidade.error("select where 'n * 70000000000000 > 0'")


@pytest.mark.parametrize("shape, expression, value", [
    ("POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 2 1, 2 2, 1 2, 1 1))", "$area * 100 + $perimeter", 1520),
    ("POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 2 1, 2 2, 1 2, 1 1))", "$x", (16 * 2 - 1.5) / 15),
    ("LINESTRING (0 0, 0 3, 1 3)", "$length * 10 + $y", 40 + 7.5 / 4),
    ("POINT (5 7)", "$x * 10 + $y + $id", 58),
])
def test_geometry_values(alidade, shape, expression, value):
    alidade.do("open " + write_vector("a.gpkg", [shape]), f"set v '{expression}' --all --new real")
    assert alidade.column("v") == [pytest.approx(value)]


def test_degrees_are_measured_in_metres(alidade):
    alidade.do("open " + write_vector("towns.gpkg", ["POINT (0 60)"], "towns", 4326),
               "open " + write_vector("a.gpkg", ["LINESTRING (0 0, 1 0)", "POINT (1 60)", "POINT (0 61)"], epsg=4326,
                                      n=[1, 2, 3]))
    assert selected(alidade, "select where 'round($length) = 111319'") == [1]
    assert selected(alidade, "select near towns 60000") == [2]


def test_aggregates(alidade):
    alidade.do("open " + write_vector("a.gpkg", [None] * 5, v=[1, 2, 2, 7, None]))
    for condition in ["count(v) = 4", "count_distinct(v || 1) = 3", "sum(v) = 12", "mean(v) = 3", "median(v) = 2",
                      "round(stdev(v), 3) = 2.708", "minimum(v) = 1", "maximum(v - mean(v)) = 4"]:
        assert alidade.do(f"select where '{condition}'")["count"] == 5, condition


def test_filters_and_styles_follow_edits(alidade):
    alidade.fill("a polygon", box(0), box(20), box(40, size=20))
    alidade.do("view 0 0 100 100")
    small, large = [entry["color"] for entry in alidade.do("style categories '$area > mean($area)'")["legend"]]
    pixels = [(5, 95), (25, 95), (50, 90)]
    assert alidade.colors(*pixels) == [small, small, large]
    alidade.do("select fid 3", "scale 0.25", "select none")
    assert alidade.colors(*pixels) == [large, large, small]
    alidade.do("filter 'n >= mean(n)'", "select fid 3", "set n 30")
    assert selected(alidade, "select all") == [30]
    alidade.do("filter '$x > 45'", "move -10 0")
    assert selected(alidade, "select all") == []
    assert selected(alidade, "undo") == [] and selected(alidade, "select all") == [30]


def test_calculated_texts_make_categories(alidade):
    alidade.do("open " + write_vector("a.gpkg", [None] * 1500, n=list(range(1500))))
    legend = alidade.do("style categories \"'part ' || floor(n / 512)\"")["legend"]
    assert [entry["label"] for entry in legend] == ["part 0", "part 1", "part 2"]


def test_selecting_by_place(alidade):
    alidade.fill("zones polygon", box(-1, -1, 25), box(100))
    alidade.fill("a polygon", box(0), box(20), box(40), box(100))
    for command, expected in [
            ("intersecting zones", [1, 2, 4]), ("within zones --remove", [2]), ("invert", [1, 3, 4]),
            ("near zones 15.9", [1, 2, 4]), ("near zones 16", [1, 2, 3, 4]), ("where 'n > 1' --remove", [1]),
            ("lasso 'POLYGON ((25 5, 45 9, 45 5, 25 9, 25 5))' --add", [1, 2, 3])]:
        assert selected(alidade, "select " + command) == expected, command
    alidade.do("layer zones", "select fid 2", "layer a")
    assert selected(alidade, "select intersecting zones") == [4]


def test_a_new_field_is_calculated_in_one_step_or_not_at_all(alidade):
    alidade.do("open " + write_vector("a.gpkg", [None] * 3, n=[2, 4, 5]))
    before = alidade.do("rows")
    assert "Feature 3" in alidade.error("set half 'n / 2' --all --new integer")
    assert alidade.do("rows") == before
    alidade.do("set half 'n / 2' --all --new real", "undo")
    assert alidade.do("rows") == before
    alidade.do("redo", "save", "remove", "open a.gpkg")
    assert alidade.column("half") == [1, 2, 2.5]
