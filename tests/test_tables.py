"""Reading CSV files and spreadsheets."""

import os
from pathlib import Path

import pytest
from osgeo import gdal, ogr

from support import reference

CLEAN = "name,lon,lat,zip,depth\nMünster,7.625,51.96,04109,1.25\nKöln,-6.96,50.94,50667,\n"
ROWS = [{"name": "Münster", "lon": 7.625, "lat": 51.96, "zip": "04109", "depth": 1.25},
        {"name": "Köln", "lon": -6.96, "lat": 50.94, "zip": "50667", "depth": None}]


@pytest.fixture
def table(editor):
    def open_table(text, options="", encoding="utf-8"):
        Path("a.csv").write_bytes(text.encode(encoding))
        return editor.attempt(f"open {os.path.abspath('a.csv')} {options}")

    return open_table


def attributes(program):
    return [row["attributes"] for row in program.do("rows")["rows"]]


@pytest.mark.parametrize("text", [
    CLEAN, CLEAN.rstrip(), "\ufeff" + CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), CLEAN.replace(",", "\t"),
    CLEAN.replace(",", ";").replace(".", ","), "sep=;\n" + CLEAN.replace(",", ";"), CLEAN.replace(",", " | "),
    "Wells, May 2024\nBy:,nobody,,,\n\n" + CLEAN, CLEAN.replace("\n", ",\n"), CLEAN.replace(",\n", "\n"),
    "\n" + CLEAN.replace("\nK", "\n\n,,,,\n  \nK") + "\n\n", "," + CLEAN.replace("\n", "\n,"),
    '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1], CLEAN.replace("-", "−").replace(",\n", ",NA\n"),
    CLEAN.replace("7.625", '"7°37\'30""E"').replace("-6.96", "W 6 57.6")])
def test_the_same_table_in_any_form(editor, table, text):
    reply = table(text)
    assert reply["layers"][0]["crs"] == "EPSG:4326" and "warnings" not in reply
    assert attributes(editor) == ROWS and editor.shapes() == {1: "POINT (7.625 51.96)", 2: "POINT (-6.96 50.94)"}


@pytest.mark.parametrize("cells, kind, values", [
    (["1", "9007199254740993", "-5"], "integer", [1, 2**53 + 1, -5]),
    (["1"] * 300 + ["2.7"], "real", [1] * 300 + [2.7]),
    (["1,234.5", "1,234", "1e-3", ".5"], "real", [1234.5, 1234, 0.001, 0.5]),
    (["1.234,5", "1.234", "7"], "real", [1234.5, 1234, 7]),
    (["1 234 567", "1'000"], "integer", [1234567, 1000]),
    (["99999999999999999999", "1"], "text", None), (["9007199254740993", "0.5"], "text", None),
    (["12E3", "1"], "text", None), (["+4915112345", "1"], "text", None), (["1e+999", "1"], "text", None),
    (["NA", "DE"], "text", None), (['5" pipe', '"Big" Al', "x"], "text", None), (["0x10", "inf"], "text", None),
    (["TRUE", "false"], "boolean", [True, False]),
    (["2024-02-29", "2024-3-1"], "date", ["2024-02-29", "2024-03-01"]), (["2023-02-29"], "text", None),
    (["01/02/2024", "13/02/2024"], "date", ["2024-02-01", "2024-02-13"]),
    (["01/02/2024", "02/13/2024"], "date", ["2024-01-02", "2024-02-13"]), (["01.02.2024"], "date", ["2024-02-01"]),
    (["2024-01-02 03:04:05+05:30"], "datetime", ["2024-01-02T03:04:05+05:30"]),
    (["2024-01-02T03:04:05.123456"], "text", None),
])
def test_a_type_comes_from_the_whole_column(editor, table, cells, kind, values):
    assert table("k\tv\n" + "".join(f"a\t{cell}\n" for cell in cells))["layers"][0]["fields"][1]["type"] == kind
    assert editor.column("v") == (values or cells)


@pytest.mark.parametrize("text, named, options, value", [
    ("k,v\na,01/02/2024\n", "01/02/2024", "--dates month-first", "2024-01-02"),
    ('k,v\na,"1,234"\n', "1,234", "--decimal comma", 1.234),
    ("start_lat,start_lon,end_lat,end_lon,v\n1,2,3,4,5\n", "end_lon", "--x END_LON --y end_lat", 5),
    ("a,b,v\nPOINT (1 2),POINT (4 3),5\n", "“b”", "--wkt b", 5),
])
def test_what_is_ambiguous_is_named_and_can_be_chosen(editor, table, text, named, options, value):
    assert named in table(text)["error"]
    assert table(text, options)["ok"] and editor.column("v") == [value]
    assert editor.shapes()[1] == ("POINT (4 3)" if value == 5 else None)


def test_text_is_utf8_unless_declared_or_chosen(editor, table):
    assert "encoding" in table(CLEAN, encoding="cp1252")["error"]
    assert table(CLEAN, "--encoding windows-1252", "cp1252")["ok"] and attributes(editor) == ROWS
    assert table(CLEAN, encoding="utf-16")["ok"] and attributes(editor) == ROWS


def test_rows_without_a_position_are_kept_and_counted(editor, table):
    assert "3 rows" in table("n,lon,lat\n1,7,51\n2,,\n3,n/a,51\n4,7,151\n5,8,52\n")["warnings"][0]
    assert list(editor.shapes().values()) == ["POINT (7 51)", None, None, None, "POINT (8 52)"]


def test_an_unknown_system_is_a_warning_and_a_prj_file_names_it(editor, table):
    text = "Rechtswert;Hochwert\n512.340,5;5.401.220\n"
    reply = table(text)
    assert reply["layers"][0]["crs"] is None and "coordinate system" in reply["warnings"][0]
    assert editor.shapes() == {1: "POINT (512340.5 5401220)"}
    Path("a.prj").write_text(reference(25832).ExportToWkt())
    assert table(text)["layers"][0]["crs"] == "EPSG:25832"


@pytest.mark.parametrize("text, options, expected", [
    ("v\n1,5\n2,5\n", "", [{"v": 1.5}, {"v": 2.5}]),
    ("land,2020,2021\nA,1,2\n", "", [{"land": "A", "2020": 1, "2021": 2}]),
    (",a,A\n0,p,q,r\n", "", [{"field_1": 0, "a": "p", "A_3": "q", "field_4": "r"}]),
    ("1.5,2\n3.5,4\n", "", [{"field_1": 1.5, "field_2": 2}, {"field_1": 3.5, "field_2": 4}]),
    ('a,b\n"x\ny,""z",1\n', "", [{"a": 'x\ny,"z', "b": 1}]),
    ("name\nAl\nBo, Jr.\nCy\nDi\n", "--separator tab", [{"name": name} for name in ("Al", "Bo, Jr.", "Cy", "Di")]),
    ("a,b\nc,d\n1,2\n", "--header 2", [{"c": 1, "d": 2}]),
    ("x,y\n1,2\n", "--no-geometry", [{"x": 1, "y": 2}]),
    ("x,y\n", "", []),
])
def test_headers_and_columns(editor, table, text, options, expected):
    assert table(text, options)["ok"] and attributes(editor) == expected


@pytest.mark.parametrize("text, cause", [("\n,,\n", "empty"), ("a\0b", "encoding"), ("a," * 20000, "at most")])
def test_what_is_no_table_is_refused(table, text, cause):
    assert cause in table(text)["error"]


@pytest.mark.parametrize("driver", ["XLSX", "ODS"])
def test_each_sheet_of_a_workbook_is_a_layer(alidade, driver):
    dataset = gdal.GetDriverByName(driver).Create("a." + driver.lower(), 0, 0, 0, gdal.GDT_Unknown)
    kinds = {"name": ogr.OFTString, "lon": ogr.OFTReal, "lat": ogr.OFTReal, "zip": ogr.OFTString, "depth": ogr.OFTReal,
             "seen": ogr.OFTDate, "at": ogr.OFTDateTime}
    rows = [row | {"seen": "2024-02-01", "at": "2024-02-01T03:04:05"} for row in ROWS]
    for name in ("first", "second"):
        sheet = dataset.CreateLayer(name)
        for field, kind in kinds.items():
            sheet.CreateField(ogr.FieldDefn(field, kind))
        for row in rows:
            feature = ogr.Feature(sheet.GetLayerDefn())
            for field, value in row.items():
                feature[field] = value
            sheet.CreateFeature(feature)
    del sheet, dataset
    layers = alidade.do("open a." + driver.lower())["layers"]
    assert [(layer["name"], layer["crs"]) for layer in layers] == [("first", "EPSG:4326"), ("second", "EPSG:4326")]
    assert attributes(alidade) == rows
    assert alidade.do("select all", "delete") and "in place" in alidade.error("save")


def test_a_column_that_is_chosen_as_wkt_has_to_hold_some(table):
    assert "no WKT" in table(CLEAN, "--wkt lon")["error"]


@pytest.mark.parametrize("text, column, values, line", [
    ("name,depth,,/A,1,,/B,2,,/C,3,dry,check/D,4,,", "depth", [1, 2, 3, 4], 1),
    ("Wells,,,/name,depth,,/A,1,,//B,2,,/C,3,dry,check/D,4,,", "depth", [1, 2, 3, 4], 2),
    ("#,depth,,/A,1,,/B,2,dry,check/C,3,,", "depth", [1, 2, 3], 1),
    ("name,town,,/A,p,,/B,q,dry,check/C,r,,", "town", ["p", "q", "r"], 1),
    ("name,depth/A,1,dry/B,2,wet/C,3,dry", "depth", [1, 2, 3], 1),
    ("address/Main St 1, Town/High St 2, City", "address", ["Main St 1, Town", "High St 2, City"], 1),
    ("Source,Bank,,,//land,code,2020,2021,2022/A,a,1,2,3", "2021", [2], 3),
    ("Wells/name,depth/A,1/B,2", "depth", [1, 2], None),
    ("Wells/name, depth/A, 1/B, 2", "depth", [1, 2], None),
    ("Wells,,/name,depth,note/A,1,/B,2,", "depth", [1, 2], None),
])
def test_no_row_is_lost_above_the_header_and_a_guess_is_told(editor, table, text, column, values, line):
    warnings = table(text.replace("/", "\n")).get("warnings", [])
    assert editor.column(column) == values
    assert [f"line {line} " in warning for warning in warnings] == [True] * bool(line)


@pytest.mark.parametrize("text, expected", [
    ('x,y,rooms/500.123,600.456,"1,2"', {"x": 500.123, "y": 600.456, "rooms": 1.2}),
    ("ip,depth/192.168.100.200,1.250", {"ip": "192.168.100.200", "depth": 1.25}),
    ("ip\tdepth/192.168.100.200\t1.250", {"ip": "192.168.100.200", "depth": 1.25}),
    ("a;b/1,5;2.300", {"a": 1.5, "b": 2300}), ("a;b/0.125;2.300", {"a": 0.125, "b": 2.3}),
    ("lon;lat/7.625;51.961", {"lon": 7.625, "lat": 51.961}),
])
def test_only_decimals_make_thousands_of_another_column(editor, table, text, expected):
    assert table(text.replace("/", "\n"))["ok"] and attributes(editor) == [expected]


@pytest.mark.parametrize("text", ["Ort;v\nAach;2.300\nCelle;950\n", "a\tv\n1.234.567\t2.300\n1\t950\n"])
def test_a_point_that_may_set_thousands_apart_is_asked_about(editor, table, text):
    assert "“v”, “2.300”" in table(text)["error"]
    assert table(text, "--decimal comma")["ok"] and editor.column("v") == [2300, 950]


@pytest.mark.parametrize("options", ["", "--decimal comma"])
def test_the_numbers_of_a_workbook_have_no_thousands(alidade, options):
    dataset = gdal.GetDriverByName("XLSX").Create("a.xlsx", 0, 0, 0, gdal.GDT_Unknown)
    sheet = dataset.CreateLayer("a")
    sheet.CreateField(ogr.FieldDefn("v", ogr.OFTReal))
    sheet.CreateField(ogr.FieldDefn("rooms", ogr.OFTString))
    for value in (1.125, 12.375):
        feature = ogr.Feature(sheet.GetLayerDefn())
        feature["v"], feature["rooms"] = value, "1,5"
        sheet.CreateFeature(feature)
    del sheet, dataset
    assert alidade.do(f"open a.xlsx {options}") and alidade.column("v") == [1.125, 12.375]


@pytest.mark.parametrize("quote", ['"', ""])
def test_row_names_without_a_header_do_not_shift_the_columns(table, quote):
    text = '"x"\t"y"\n"1"\t7.5\t51.5\n"2"\t8.5\t52.5\n'.replace('"', quote)
    assert "write.table" in table(text)["error"] and table(text, "--header 1")["ok"]


def test_of_several_columns_of_wkt_the_one_called_so_is_taken(editor, table):
    assert table("centre,WKT\nPOINT (1 2),POINT (4 3)\n")["ok"] and editor.shapes() == {1: "POINT (4 3)"}
