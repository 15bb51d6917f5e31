"""What a table's times mean for its rows and its forecasts."""

import csv
import datetime
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ..support.program import ROOT, foreflow, graph, refusal, summary

CASES = ROOT / "tests/fixtures/tables"


def write(stamps, values=None, header="when", name="in.csv"):
    values = range(len(stamps)) if values is None else values
    Path(name).write_text(f"{header},x\n" + "".join(f"{s},{v}\n" for s, v in zip(stamps, values)))
    return name


def table(*words, **options):
    return list(csv.reader(io.StringIO(foreflow(*words, **options).stdout.decode())))


@pytest.mark.parametrize(
    "start, step, form",
    [
        ("2023-12-30 20:00", "H", "%Y-%m-%d %H:%M:%S"),
        ("2024-02-28 20:00", "15min", "%Y-%m-%dT%H:%M:%SZ"),
        ("2024-02-28 20:00", "30min", "%Y-%m-%dT%H:%M+05:30"),
        ("2024-02-28 23:59:55", "125ms", "%Y/%m/%d %H:%M:%S.%f"),
        ("2024-03-04 20:00", "5min", "%m/%d/%Y %I:%M %p"),
        ("2024-01-25", "D", "%d/%m/%Y"),
        ("2024-01-25", "D", "%-m/%-d/%y"),
        ("2024-01-25", "D", "%d.%m.%Y"),
        ("2024-01-25", "D", "%d-%b-%y"),
        ("2024-01-25", "D", '"%a, %B %-d, %Y"'),
        ("2024-01-25", "D", "%Y%m%d"),
        ("2024-01-25", "H", "%Y%m%d%H"),
        ("2024-01-25", "B", "%Y-%m-%d"),
        ("2020-03-02", "7D", "%G-W%V"),
        ("2020-01-01", "MS", "%Y-%m"),
        ("2020-01-01", "MS", "%b %Y"),
        ("2020-01-01", "MS", "%b-%y"),
        ("2020-01-01", "MS", "%d/%m/%Y"),
        ("1967-01-01", "MS", "%m/%d/%y"),
        ("2022-12-01", "D", "%-d-%b"),
        ("2020-01-31", "BM", "%Y-%m-%d"),
        ("2020-01-31", "M", "%Y-%m-%d"),
        ("2010-03-31", "Q", "%Y-%m-%d"),
        ("1960-01-01", "AS", "%Y-%m-%d"),
        ("2024-01-25 23:30", "min", "%H:%M"),
        ("2024-01-25", "H", "%s"),
    ],
)
def test_forecast_carries_the_times_on_as_they_are_spelt(start, step, form):
    stamps = [
        time.strftime(form) for time in pd.date_range(start, periods=75, freq=step).to_pydatetime()
    ]
    rows = table("predict", write(stamps[:40], header="time"), "--ahead", 35)
    assert rows[0] == ["ahead", "prediction", "lower", "upper", "time"]
    assert [row[4] for row in rows[1:]] == [stamp.strip('"') for stamp in stamps[40:]]
    np.testing.assert_allclose([float(row[1]) for row in rows[1:]], range(40, 75), atol=0.1)


@pytest.mark.parametrize(
    "header, stamps, following",
    [
        ("year,month", ["2019,10", "2019,11", "2019,12", "2020,1"], ["2020", "2"]),
        ("Date,Time", [f"16/12/2006,23:5{m}:00" for m in range(6, 10)], ["17/12/2006", "00:00:00"]),
        ("year,week", ["2022,50", "2022,51", "2022,52"], ["2023", "01"]),
        ("year,day", ["2022,363", "2022,364", "2022,365"], ["2023", "1"]),
        ("Year,Quarter", ["2019,2", "2019,3", "2019,4"], ["2020", "1"]),
        ("month", ["Oct-23", "Nov-23", "Dec-23"], ["Jan-24"]),
        ("day", ["2021-11-30", "2021-12-30", "2022-01-30", "2022-02-28"], ["2022-03-30"]),
        ("quarter", ["2019Q2", "2019Q3", "2019Q4"], ["2020Q1"]),
        ("t", ["0.1", "0.2", "0.3"], ["0.4"]),
    ],
)
def test_time_in_other_forms_is_carried_on(header, stamps, following):
    assert table("predict", write(stamps, [3, 1, 4, 1], header), "--ahead", 1)[1][4:] == following


@pytest.mark.parametrize("form, step", [("%G-W%V", "W"), ("%G-W%V-%u", "3D")])
def test_iso_weeks_are_carried_through_long_and_short_years(form, step):
    days = pd.date_range("2014-11-02", periods=900, freq=step).to_pydatetime()
    stamps = [day.strftime(form) for day in days]
    rows = table("predict", write(stamps[:40]), "--ahead", 860, "--with", "previous")
    assert [row[4] for row in rows[1:]] == stamps[40:]


@pytest.mark.parametrize(
    "step, ahead, rows", [("15min", "24h", 96), ("MS", "2y", 24), ("B", "2w", 10), ("D", "1y", 365)]
)
def test_ahead_may_be_a_time(step, ahead, rows):
    write(pd.date_range("2020-01-01", periods=30, freq=step))
    assert len(table("predict", "in.csv", "--ahead", ahead)) == 1 + rows
    assert len(table("predict", "in.csv", "--ahead", ahead, "--with", "rls")) == 1 + rows


def test_time_ahead_needs_times():
    assert "give a number of frames" in refusal(
        "predict", "-", "--ahead", "24h", stdin=b"1\n2\n4\n"
    )


@pytest.mark.parametrize("words", [[], ["--ahead", 5]])
def test_newest_first_gives_the_result_of_the_sorted_table(words):
    random = np.random.default_rng(1)
    days = pd.date_range("2023-01-01", periods=400).strftime("%m/%d/%Y")[random.random(400) < 0.9]
    values = random.normal(size=len(days))
    expected = foreflow("predict", write(days, values), *words).stdout
    write(days[::-1], values[::-1])
    assert foreflow("predict", "in.csv", *words).stdout == expected
    assert foreflow("predict", "-", *words, stdin=Path("in.csv").read_bytes()).stdout == expected


@pytest.mark.parametrize("step", ["H", "D", "MS", "M", "100ms"])
def test_absent_rows_are_missing_values_but_get_no_row(step):
    stamps = pd.date_range("2020-01-31", periods=300, freq=step).astype(str)
    values = np.round(np.sin(np.arange(300) * np.pi / 6), 3)
    kept = np.ones(300, bool)
    kept[[3, 40, 41, *range(200, 217), 290]] = False
    whole = table("predict", write(stamps, [v if k else "" for v, k in zip(values, kept)]))
    ahead = table("predict", "in.csv", "--ahead", 12)
    write(stamps[kept], values[kept])
    assert table("predict", "in.csv") == [row for row in whole if row[1]]
    assert table("predict", "in.csv", "--ahead", 12) == ahead
    copy = graph("x: {type: csv_in, path: in.csv}", "y: {type: csv_out, in: x, path: '-'}")
    assert len(table("run", copy)) == 1 + kept.sum()
    assert (
        summary("compare", "in.csv", "--with", "previous", "--time", "ignore")["frames"]
        == kept.sum()
    )


def test_meter_with_no_nights_goes_on_by_the_hour():
    rows = table("predict", CASES / "no_nights.csv", "--ahead", 3)[1:]
    np.testing.assert_allclose([float(row[1]) for row in rows], [372, 374, 376], atol=0.01)
    assert rows[0][4] == "2024-05-08T18:00"


def test_code_gives_the_result_of_a_gap():
    words = "--column", "TT_TU", "--ahead", 3
    assert table("predict", CASES / "weather.txt", *words) == table(
        "predict", CASES / "weather_with_gaps.txt", *words
    )


def seconds(offsets):
    return [datetime.datetime(2024, 1, 2) + datetime.timedelta(seconds=int(s)) for s in offsets]


@pytest.mark.parametrize(
    "stamps, note",
    [
        (pd.bdate_range("2024-01-01", periods=200).delete([7, 150]), "uneven"),
        (seconds(np.cumsum(np.random.default_rng(1).exponential(100, 200) + 1)), "uneven"),
        (seconds(300 * np.r_[0:150, 138:200]), "repeated"),
        (seconds(np.arange(200) // 10), "repeated"),
        ([f"{n / 750:.3f}" for n in range(200)], "uneven"),
        (seconds(60 * np.arange(200) + np.random.default_rng(1).integers(-4, 5, 200)), ""),
    ],
)
def test_uneven_times_are_taken_in_order(stamps, note):
    result = summary("compare", write(stamps, header="time"), "--with", "previous")
    assert result["frames"] == len(stamps) and result["metrics"]["previous"]["mse"] == 1
    assert note in "".join(result["warnings"]) and bool(note) == bool(result["warnings"])


def test_days_are_told_from_months_when_the_day_changes():
    stamps = pd.date_range("2024-02-01", periods=3000, freq="min").strftime("%d/%m/%Y %H:%M")
    result = summary("compare", write(stamps), "--with", "previous")
    assert (result["frames"], result["warnings"]) == (3000, [])


def test_huge_gap_is_shortened_and_keeps_the_phase():
    stamps = [*range(100), *range(10**12 + 100, 10**12 + 200)]
    frames = summary("compare", write(stamps, header="time"), "--with", "previous")["frames"]
    assert frames < 11000 and frames % 24 == (10**12 + 200) % 24


def test_several_series_are_refused_until_one_is_picked():
    assert "--where 'entity_id=sensor.temperature'" in refusal("compare", CASES / "stacked.csv")
    picked = summary("compare", CASES / "stacked.csv", "--where", "entity_id=sensor.pressure")
    assert picked["frames"] == 12 and picked["metrics"]["previous"]["mse"] == pytest.approx(0.01)
    assert "no row has" in refusal("compare", CASES / "stacked.csv", "--where", "entity_id=x")

    days = pd.date_range("2020-01-01", periods=3000).astype(str)
    write([f"{day},{name}" for day in days for name in "ab"], header="date,kind")
    assert "row by row" in refusal("compare", "in.csv")
    write([f"{day},{name}" for name in (7, 8) for day in days], header="date,store")
    assert "--where 'store=7'" in refusal(
        "compare", "in.csv", "--column", "x", "--with", "previous"
    )
    assert (
        summary("compare", "in.csv", "--where", "store=8", "--with", "previous")["frames"] == 3000
    )
    assert "goes back" in refusal("compare", write([*days[:50], *days[:50]]))


def test_table_beside_one_with_no_times_is_paired_row_by_row():
    write(["2020-01-09", "2020-01-08", "2020-01-03", "2020-01-02"])
    Path("plain.csv").write_text("0\n1\n2\n3\n")
    both = graph(
        "a: {type: csv_in, path: in.csv}",
        "b: {type: csv_in, path: plain.csv}",
        "d: {type: subtract, in: [a, b]}",
        "y: {type: csv_out, in: d, path: '-'}",
    )
    assert table("run", both)[1:] == [["0"]] * 4


def test_query_range_is_not_the_time():
    days = pd.date_range("2024-01-01", periods=20).astype(str)[::-1]
    write([f"2023-01-01,2025-01-01,{day}" for day in days], range(20, 0, -1), "_start,_stop,_time")
    _, prediction, _, _, day = table("predict", "in.csv", "--ahead", 1)[1]
    assert (round(float(prediction)), day) == (21, "2024-01-21")


def test_sum_with_no_date_is_no_row():
    write([*pd.date_range("2024-01-01", periods=150).astype(str), ""])
    assert "is not data" in refusal("predict", "in.csv")


def test_dates_that_could_be_either_way_round_draw_a_warning():
    write([f"05/03/2024 {hour}:00" for hour in range(24)])
    assert "two ways" in foreflow("predict", "in.csv", "--ahead", 1).stderr
    write([1700000000000 + 60000 * n for n in range(24)], header="Time")
    assert "warning" not in foreflow("predict", "in.csv", "--ahead", 1).stderr


def stamped(seconds, name="in.csv", unit="us", start=0):
    times = np.datetime64("2024-01-02") + np.round(np.asarray(seconds) * 1e6).astype("m8[us]")
    rows = [f"{t},{start + i}\n" for i, t in enumerate(times.astype(f"M8[{unit}]"))]
    Path(name).write_text("time,x\n" + "".join(rows))
    return name


N = np.arange(400)


@pytest.mark.parametrize(
    "seconds, unit",
    [(N // 8 * 8e-3 + N % 8 * 1e-5, "us"), (N / 960, "ms")],
    ids=["packets", "960 Hz"],
)
def test_stamps_that_are_only_inexact_invent_no_rows(seconds, unit):
    assert summary("predict", stamped(seconds, unit=unit))["frames"] == 400


@pytest.mark.parametrize("seed", range(6))
def test_lost_rows_are_seen_at_a_quick_pace(seed):
    kept = (np.random.default_rng(seed).random(400) > 0.06) | (N % 399 == 0)
    assert summary("predict", stamped(N[kept] * 0.02, unit="ms"))["frames"] == 400


def test_other_values_at_the_same_times_are_no_overlap_with_a_state():
    foreflow("predict", stamped(3600 * N[:40]), "--save-state", "state")
    later = "--load-state", "state"
    assert summary("predict", stamped(3600 * N[36:46], start=36), *later)["frames"] == 6
    assert summary("predict", stamped(3600 * N[36:46], start=500), *later)["frames"] == 10


def test_gap_among_quarters_does_not_swap_days_and_months():
    quarters = [q for q in range(40) if not 14 <= q < 18]
    rows = [f"01.{q % 4 * 3 + 1:02}.{2015 + q // 4},{q}\n" for q in quarters]
    Path("in.csv").write_text("date,x\n" + "".join(rows))
    result = summary("predict", "in.csv")
    assert result["frames"] == 40 and len(result["warnings"]) == 1
