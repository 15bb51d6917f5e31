"""Tables as people save them."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

from ..support.program import columns, foreflow, graph, refusal, summary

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
        ("x\n1\n2\n3x\n4\n", "in.csv:4: '3x' in column 1 is not a number"),
        ("x\n1x\n2\n3\n4\n", "in.csv:2: '1x'"),
        ("x\n1\n2\ninf\n", "in.csv:4: 'inf'"),
        (
            "year,x\n" + rows("{year},{value}\n") + "Total,99\n",
            "in.csv:10: the row that starts with 'Total'",
        ),
        ('x\n1\n"2\n3\n', "in.csv:3: a quote on this line is unclosed"),
        ("x\n1\n#DIV/0!\n3\n", "in.csv:3: '#DIV/0!'"),
        ("year,x\n1699,about 3\n" + rows("{year},{value}\n"), "in.csv:2: 'about 3'"),
        ("day,x\n" + rows("2020-01-0{day},{value}\n") + "Total,99\n", "starts with 'Total'"),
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
