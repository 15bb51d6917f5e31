"""Tables as people save them."""

import csv
import io
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from ..support.program import PROGRAM, ROOT, columns, foreflow, graph, refusal, started, summary

VALUES = [5.5, -11.25, 16, 1230.5, 0.125, 7, 36.75, 20]


def rows(pattern, decimal="."):
    return "".join(
        pattern.format(year=1700 + i, day=i + 1, value=str(value).replace(".", decimal))
        for i, value in enumerate(VALUES)
    )


def read(text, settings="", piped=False):
    data = text if isinstance(text, bytes) else text.encode()
    Path("in.csv").write_bytes(data)
    path = graph(
        f"x: {{type: csv_in, path: '{'-' if piped else 'in.csv'}'{settings}}}",
        "y: {type: csv_out, in: x, path: '-'}",
    )
    return columns(foreflow("run", path, stdin=data).stdout)[:, 0]


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        rows("{value}\n"),
        rows("{value}\n").strip(),
        rows("{value}\r"),
        rows("  {value}  \r\n\r\n"),
        "level\n" + rows("{value}\n", ","),
        rows("{year},{value}\n"),
        "\ufeffyear,level\r\n" + rows("{year},{value}\r\n") + "\r\n\r\n",
        "Sunspots, yearly\nSource: a survey of 2008\n\nyear,level\n" + rows("{year},{value}\n"),
        "Sunspots,,\n,,\nyear,level,\n" + rows("{year},{value},\n") + ",,\n,,\n",
        "# made by a logger\n# t level\n" + rows("{day}.0e0 {value}\n"),
        "sep=;\nJahr;Wert\n" + rows("{year};{value}\n", ","),
        "Datum;Höhe\n".encode("latin-1")
        + rows("0{day}.03.2020;{value}\n", ",").replace("1230", "1.230").encode(),
        "year\tlevel\n" + rows("{year}\t{value}\n", ","),
        "year   level\n" + rows(" {year}   {value}\n"),
        '"year","level\nin ""mm"""\n' + rows('"{year}","{value}"\n').replace("1230", "1,230"),
        "year,level\n" + rows('{year},"{value}"\n', ","),
        "level,when\n" + rows("{value},2020-03-0{day} 12:00:00\n"),
        "date,site,level\n" + rows('"Mar {day}, 2020",Mauna Loa,{value}\n\n'),
        ",level\n" + rows("{day},{value}\n").replace("-", "\u2212"),
        "year, level\n-, -\n" + rows("{year}, {value}\n"),
        rows("{value},\n"),
        "date,price\n" + rows("2020-03-0{day},${value}\n").replace("$-", "-$"),
        "date;Preis\n" + rows("0{day}.03.2020;{value} €\n", ","),
        rows("level:{value}\n"),
        rows("{value}%\n"),
        "id,level\n" + rows("#{day},{value}\n"),
        "id,level\n" + rows("n{day},{value}\n").replace("n1,", "#1,").replace("n5", "#5"),
        "day,note,level\n"
        + rows("{day},x,{value}\n").replace("2,x", '2,"x').replace("7,x", '7,5"'),
        "day,note,level\n" + rows('{day},"two\nlines, 5",{value}\n'),
        "year,level\n" + "".join(reversed(rows("{year},{value}\n").splitlines(True))),
        "time,level\n(s),(mm)\n" + rows("{day},{value}\n"),
    ],
)
def test_variant_gives_the_clean_result(text, piped):
    assert read(text, piped=piped).tolist() == VALUES


@pytest.mark.parametrize(
    "text, message",
    [
        ("a,b\n1,5\n7,2\n3,4\n", "among 'a', 'b'"),
        ("1,5\n7,2\n3,4\n", "two columns or one number"),
        ("year\tn\n2001\t1,500\n2002\t2,250\n2003\t17\n", "decimal mark or parts thousands"),
        (
            "year,x\n" + rows("{year},{value}\n") + "Total,99\n",
            "in.csv:10: the row that starts with 'Total'",
        ),
        ("day,x\n" + rows("2020-01-0{day},{value}\n") + "Total,99\n", "starts with 'Total'"),
        ("x,y\n" + rows("{day},{value}\n") + "9,1,5\n", "in.csv:10: this row has 3 cells"),
        ("d;n\n2001;1.004\n2002;1.001\n2003;998\n", "'998' after 1.001 is ambiguous"),
        ("x\none\ntwo\n", "'one'"),
        ("x\n1\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_unclear_table_is_refused_with_the_cause(text, message):
    Path("in.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    assert message in refusal("predict", "in.csv", "--with", "previous", "-o", "out.csv")
    assert not Path("out.csv").exists()


def test_ambiguity_can_be_settled():
    assert read("1,5\n7,25\n", ", decimal: comma").tolist() == [1.5, 7.25]
    assert read("1,5\n7,25\n", ", separator: ',', column: 2").tolist() == [5, 25]
    assert read("A,B\n1,5\n7,25\n", ", column: a").tolist() == [1, 7]


@pytest.mark.parametrize(
    "text",
    ['x\n1\n""\n3\nNA\nNaN\n6\n', "x\n1\n\n3\n#N/A\n\n6\n\n", "t,x\n1,1\n2,\n3,3\n4,nan\n5\n6,6\n"],
)
def test_missing_values_keep_their_place(text):
    np.testing.assert_array_equal(read(text), [1, np.nan, 3, np.nan, np.nan, 6])


def test_predict_keeps_the_time_and_carries_on_through_a_gap():
    values = np.sin(np.arange(400) / 3) + 300
    cells = ["" if 300 <= i < 305 else value for i, value in enumerate(values)]
    Path("in.csv").write_text(
        "date,co2\n" + "".join(f"{19580000 + i},{cell}\n" for i, cell in enumerate(cells))
    )
    score = summary("predict", "in.csv", "-o", "out.csv")["metrics"]["score"]
    assert (score["scored"], score["missing"]) == (394, 5)
    assert Path("out.csv").read_text().startswith("date,input,prediction,error\n19580000,300,")
    date, _, prediction, error = columns(Path("out.csv").read_bytes()).T
    assert date.tolist() == list(range(19580000, 19580400))
    assert np.isnan(error).nonzero()[0].tolist() == list(range(300, 305))
    np.testing.assert_allclose(prediction[295:310], values[295:310], atol=0.05)


def test_gap_at_the_start_does_not_spoil_the_score():
    Path("in.csv").write_text("x\nNA\nNA\n300\n301\n303\n")
    score = summary("predict", "in.csv", "--with", "previous")["metrics"]["score"]
    assert (score["mse"], score["scored"], score["missing"]) == (2.5, 2, 2)


def test_numbers_read_back_exactly():
    values = np.random.default_rng(1).normal(size=2000) * 10.0 ** np.linspace(-300, 50, 2000)
    assert read("".join(f"{value!r}\n" for value in values.tolist())).tolist() == values.tolist()


def test_names_stay_text_in_a_spreadsheet():
    path = graph(
        "x: {type: signal, frames: 1, channels: 3}",
        """y: {type: csv_out, in: x, path: '-', names: ['=1+1', '@a,"b"', plain]}""",
    )
    header = next(csv.reader(io.StringIO(foreflow("run", path).stdout.decode())))
    assert header == ["'=1+1", '\'@a,"b"', "plain"]


@pytest.mark.parametrize("text, frames", [("", 0), ("x\n", 0), ("x\n3\n", 1), ("2\n2\n2\n", 3)])
def test_tiny_inputs_have_no_gain_and_valid_json(text, frames):
    Path("in.csv").write_text(text)
    result = summary("compare", "in.csv", "--report", "report.html")
    assert result["frames"] == frames
    assert {row["gain_db"] for row in result["metrics"].values()} == {None}


@pytest.mark.parametrize("word", ["market1", "decibel3", "monitor2", "junction7", "sat1urn"])
def test_word_that_starts_like_a_month_is_no_date(word):
    rows = f"{word},level\n2020-01-01,3\n2020-01-02,5\n".encode()
    table = foreflow("predict", "-", "--with", "previous", stdin=rows).stdout.decode()
    assert table.splitlines()[:2] == [f"{word},input,prediction,error", "2020-01-01,3,0,3"]
    rows = f"place,level\n{word},3\n{word},5\n".encode()
    assert foreflow("predict", "-", stdin=rows).stdout.startswith(b"input,")


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("stray", ["3x", "inf", "#DIV/0!", '"2', "ERR", "1e99", "***", "no, 5"])
def test_stray_text_is_missing_and_counted(stray, piped):
    Path("in.csv").write_text(f"x\n1\n{stray}\n3\n4\n5\n")
    source, stdin = ("-", Path("in.csv").read_bytes()) if piped else ("in.csv", b"")
    result = summary("predict", source, "--with", "previous", stdin=stdin)
    assert (result["frames"], result["metrics"]["score"]["missing"]) == (5, 1)
    assert [":3: " in warning for warning in result["warnings"]] == [True]


def test_odd_rows_can_be_skipped_and_are_counted():
    Path("in.csv").write_text(
        "year,x\n" + rows("{year},{value}\n") + "1708,1,2\nTotal,99\n#1709,3\n"
    )
    assert "--odd-rows skip" in refusal("compare", "in.csv")
    result = summary("compare", "in.csv", "--odd-rows", "skip")
    assert result["frames"] == 8
    assert "(2 in all)" in result["warnings"][0] and "#1709" in result["warnings"][1]


def noisy(centre, **codes):
    values = np.round(centre + np.random.default_rng(1).normal(size=300), 2)
    for row, code in codes.items():
        values[int(row[1:])] = code
    Path("in.csv").write_text("x\n" + "".join(f"{value:g}\n" for value in values))


@pytest.mark.parametrize("code", [-999, -9999, -99.99, 9999, 999.9, 9.96921e36])
def test_usual_code_is_missing_from_the_first_row_on(code):
    noisy(20, r0=code, r1=code, r250=code)
    result = summary("compare", "in.csv", "--with", "previous")
    assert result["metrics"]["previous"]["missing"] == 3 and "(3 in all)" in result["warnings"][0]
    result = summary("compare", "in.csv", "--with", "previous", "--missing", "none")
    assert result["metrics"]["previous"]["missing"] == 0 and not result["warnings"]


def test_usual_code_among_its_like_is_a_value():
    noisy(1002, r0=999, r200=999)
    assert not summary("compare", "in.csv", "--with", "previous")["warnings"]
    Path("in.csv").write_text("".join(f"{n}\n" for n in range(0, -1100, -1)))
    assert not summary("compare", "in.csv", "--with", "previous")["warnings"]


def test_other_code_draws_a_warning_and_can_be_named():
    noisy(20, r7=-200, r150=-200, r280=400)
    (warning,) = summary("compare", "in.csv", "--with", "previous")["warnings"]
    assert "--missing -200" in warning
    result = summary("compare", "in.csv", "--with", "previous", "--missing", -200)
    assert result["metrics"]["previous"]["missing"] == 2 and not result["warnings"]


CASES = ROOT / "tests/fixtures/tables"
FIVE = [20.5, 20.7, 20.6, 20.9, 21.1]


@pytest.mark.parametrize(
    "words, values",
    [
        ("r_row_names.txt --column Voltage", [231, 230, 232, 233, 231]),
        ("rigol.csv --column CH1", FIVE),
        ("physionet.csv --column I", FIVE),
        ("yfinance.csv --column Close", FIVE),
        ("yfinance.csv --column clo", FIVE),
        ("labview.lvm --column Force", FIVE),
        ("tektronix.csv", [1.84, 1.52, 1.32, 1.2, 1.08, 1.12]),
        ("dollars.csv --column Close", FIVE),
        ("windows_1252.csv --column Temp_(°C)", FIVE),
        ("stars.csv", [0.51, 0.62, 0.58, np.nan]),
        ("home_assistant.csv", [21.5, 21.6, np.nan, 21.7]),
        ("reset.csv --column temp", [21.5, 21.7, np.nan, 21.6]),
        ("plotter.txt --column hum", [40, 41, 41]),
    ],
)
def test_instruments_file_is_read(words, values):
    name, *options = words.split()
    options = [option.replace("_", " ") for option in options]
    table = foreflow("predict", CASES / name, *options).stdout.decode(errors="replace")
    read_back = [float(row["input"] or "nan") for row in csv.DictReader(io.StringIO(table))]
    np.testing.assert_array_equal(read_back, values)


@pytest.mark.parametrize(
    "words, message",
    [
        ("comments.txt", "among 1 (such as '2000'), 2"),
        ("comments.txt --column Please", "no column 'Please'"),
        ("rigol.csv", "among 'CH1', 'CH2'"),
        ("rigol.csv --column Volt", "2 for 'CH1', 3 for 'CH2'"),
        ("plotter.txt", "among 'temp', 'hum'"),
        ("late_thousands.csv", ":169: '1.001' after 998 is ambiguous"),
        ("numpy.npy", "NumPy"),
        ("matlab.mat", "MATLAB"),
    ],
)
def test_instruments_file_is_refused_with_the_cause(words, message):
    name, *options = words.split()
    assert message in refusal("compare", CASES / name, *options)


def test_message_about_another_encoding_is_valid_utf8():
    assert "\ufffd" not in refusal("compare", CASES / "windows_1252.csv")


@pytest.mark.parametrize("name", ["identifiers.csv", "stray_quote.csv"])
def test_no_row_is_lost(name):
    assert summary("compare", CASES / name, "--with", "previous")["frames"] == 200


def test_years_are_not_values_however_few_the_values():
    rows = foreflow("predict", CASES / "ends_in_stars.csv", "--ahead", 1).stdout
    ((_, prediction, _, _, year),) = columns(rows)
    assert abs(prediction - 0.33) < 0.1 and year == 2020


@pytest.mark.parametrize(
    "lines, values",
    [
        (["x", "-999", "20", "21", "-999"], [np.nan, 20, 21, np.nan]),
        (["date,x", "2024-01-01,", "2024-01-02,2", "2024-01-03,3"], [np.nan, 2, 3]),
        (["ets Jun  8 2016 00:22:57", "ho 0 tail 12 room 4", "21.5", "21.6"], [21.5, 21.6]),
        ([".5", *(f"Temp: 2{n}.5 C" for n in range(3))], [0.5, np.nan, 21.5, 22.5]),
    ],
)
def test_stream_that_starts_badly_is_read(lines, values):
    line = PROGRAM, "predict", "-", "--with", "previous"
    with started(*line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for text in lines:
            time.sleep(0.1)
            print(text, file=run.stdin, flush=True)
        rows = csv.DictReader(io.StringIO(run.communicate()[0]))
    read_back = [float(row["input"] or "nan") for row in rows]
    # A busy machine may see the lines together, and then knows their form from the start.
    np.testing.assert_array_equal(read_back[-2:], values[-2:])


def test_suffix_that_may_multiply_is_not_dropped_beside_bare_numbers():
    Path("in.csv").write_text("ohms\n0\n950\n1.02k\n1.05k\n1.01k\n1.03k\n")
    assert "in.csv:3: '950' lacks the 'k'" in refusal("predict", "in.csv")
    assert read("length\n0\n5m\n6m\n7m\n").tolist() == [0, 5, 6, 7]


def test_zeros_that_a_power_cut_left_are_passed_over():
    text = rows("{year},{value}\n")
    assert read(text.replace("1704,", 300 * "\0" + "1704,")).tolist() == VALUES


def test_column_of_text_beside_dates_is_named():
    Path("in.csv").write_text("time,on\n2024-01-01 00:00,True\n2024-01-01 01:00,False\n")
    assert "column 'on' holds text" in refusal("predict", "in.csv", "--column", "on")


def test_first_value_of_a_column_that_starts_late_is_not_scored():
    Path("in.csv").write_text("a,b\n50,\n51,\n52,1000\n53,1001\n54,1002\n")
    words = "--column", "a", "--column", "b", "--with", "previous"
    score = summary("compare", "in.csv", *words)["metrics"]["previous"]
    assert (score["mse"], score["scored"], score["missing"]) == (1, 6, 1)
