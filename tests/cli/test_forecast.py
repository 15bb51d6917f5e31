"""Forecasts, their intervals and backtests."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from ..support.program import CLIP, PROGRAM, ROOT, columns, foreflow, refusal, started, summary

CASES = ROOT / "tests/fixtures/series"


def write(values, name="in.csv"):
    Path(name).write_text("x\n" + "".join(f"{value}\n" for value in values))
    return name


def forecast(path, ahead, *words):
    """Prediction, lower and upper."""
    return columns(foreflow("predict", path, "--ahead", ahead, *words).stdout).T[1:]


def cycle(period, frames, noise=0.1, seed=1):
    random = np.random.default_rng(seed)
    clean = 10 + random.normal(size=period)[np.arange(frames) % period]
    return clean, clean + noise * random.normal(size=frames)


def test_daily_cycle_is_found_and_stays_above_zero():
    prediction, lower, upper = forecast(CASES / "solar.csv", 96)
    truth = 100 * np.maximum(0, np.sin(2 * np.pi * (np.arange(96) / 96 - 0.25)))
    assert abs(prediction - truth).mean() < 1
    assert lower.min() == 0 and (lower <= prediction).all() and (prediction <= upper).all()


@pytest.mark.parametrize("period, frames", [(4, 24), (7, 70), (37, 400), (168, 1500)])
def test_any_period_is_found_and_forecast_better_than_by_its_last_cycle(period, frames):
    clean, noisy = cycle(period, frames + period)
    error = abs(forecast(write(noisy[:frames]), period)[0] - clean[frames:]).mean()
    assert error < abs(noisy[frames - period : frames] - clean[frames:]).mean()


@pytest.mark.parametrize("period", [24, 48, 100])
def test_cycle_whose_size_varies_is_not_taken_for_its_harmonic(period):
    t = np.arange(1500)
    clouds = np.random.default_rng(2).uniform(0.3, 1, 70)[t // period]
    path = write(clouds * np.maximum(0, np.sin(2 * np.pi * t / period)))
    assert f"period {period};".encode() in foreflow("compare", path, "--ahead", 2).stdout


def daily(minutes):
    return 20 + 5 * np.sin(2 * np.pi * np.asarray(minutes) / 1440)


def log(minutes, name="log.csv", blank=lambda minute: False):
    noise = np.random.default_rng(1).normal(0, 0.05, 40000)
    rows = [
        f"{np.datetime64('2025-01-01T00:00') + m},{'' if blank(m) else daily(m) + noise[m]}\n"
        for m in minutes
    ]
    Path(name).write_text("time,x\n" + "".join(rows))
    return name


def dated_forecast(*words, **options):
    """The minute, prediction, lower and upper of each row."""
    lines = foreflow("predict", *words, **options).stdout.decode().splitlines()[1:]
    rows = [line.split(",") for line in lines]
    minutes = [np.datetime64(row[4]) - np.datetime64("2025-01-01T00:00") for row in rows]
    return np.array(minutes).astype(int), *np.array([row[1:4] for row in rows], float).T


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    "before, after, rows", [(10, 60, 200), (60, 10, 200), (60, 1, 40), (10, 15, 300)]
)
def test_forecast_keeps_time_after_a_logger_changes_its_pace(before, after, rows, piped):
    minutes = [*range(0, 14400, before), *range(14400, 14400 + rows * after + 1, after)]
    path = log(minutes)
    source = {"stdin": Path(path).read_bytes()} if piped else {}
    when, prediction, *_ = dated_forecast("-" if piped else path, "--ahead", "6h", **source)
    step = before if piped or rows * after < 24 * before else after
    assert len(when) == 360 // step and abs(when[-1] - minutes[-1] - 360) <= step / 2
    assert (when % step == 0).all()
    assert abs(prediction - daily(when)).mean() < 0.6


def test_column_that_is_filled_on_every_other_row_has_intervals_and_a_backtest():
    path = log(range(0, 28800, 30), blank=lambda minute: minute % 60 != 0)
    when, prediction, lower, upper = dated_forecast(path, "--ahead", 8)
    assert abs(prediction - daily(when // 60 * 60)).max() < 0.15
    assert 0.1 < (upper - lower).min() and (upper - lower).max() < 0.5
    assert 0.03 < summary("compare", path, "--ahead", 4)["metrics"]["forecaster"]["mae"] < 0.07


@pytest.mark.parametrize("rows", [1, 5, 60])
def test_state_resumed_after_an_outage_forecasts_as_the_whole_log_does(rows):
    first, second = range(0, 30000, 60), range(30720, 30720 + 60 * rows, 60)
    foreflow("predict", log(first), "--ahead", "3h", "--save-state", "state")
    resumed = foreflow("predict", log(second), "--ahead", "3h", "--load-state", "state")
    assert resumed.stdout == foreflow("predict", log([*first, *second]), "--ahead", "3h").stdout
    assert "12 in all" in resumed.stderr


@pytest.mark.parametrize(
    "second",
    [[30000, 30120], [30000, 30010], range(29400, 30300, 60), range(30000, 34000, 120)],
    ids=["dropped row", "event", "overlap", "slower"],
)
def test_state_sets_the_pace_of_the_next_table(second):
    foreflow("predict", log(range(0, 30000, 60)), "--ahead", 6, "--save-state", "state")
    when, prediction, *_ = dated_forecast(log(second), "--ahead", 6, "--load-state", "state")
    assert when.tolist() == [second[-1] // 60 * 60 + 60 * h for h in range(1, 7)]
    assert abs(prediction - daily(when)).mean() < 0.3


@pytest.mark.parametrize("idle", [[], [30000]], ids=["no row", "no value"])
def test_table_with_nothing_in_it_keeps_the_saved_times(idle):
    state = "--column", "x", "--load-state", "state", "--save-state", "state"
    foreflow("predict", log(range(0, 30000, 60)), "--save-state", "state")
    foreflow("predict", log(idle, blank=lambda minute: True), *state)
    assert summary("predict", log([30600]), *state)["frames"] == 11 - len(idle)


@pytest.mark.parametrize(
    "minute, every, blank",
    [
        (50, 600, False),
        (42, 180, False),
        (10, 600, False),
        (50, 600, True),
        (1, 60, True),
        (59, 60, True),
    ],
)
def test_rows_between_the_regular_ones_change_no_forecast(minute, every, blank):
    regular = range(0, 30000, 60)
    expected = foreflow("predict", log(regular), "--ahead", "6h").stdout
    minutes = sorted([*regular, *range(minute, 29900, every)])
    path = log(minutes, blank=lambda minute: blank and minute % 60 != 0)
    assert foreflow("predict", path, "--ahead", "6h").stdout == expected


def test_holidays_do_not_shift_the_week():
    days = np.busday_offset("2023-01-02", np.arange(400))
    rows = [f"{day},{50 + 5 * (i % 5)}\n" for i, day in enumerate(days) if i % 37 != 20]
    Path("in.csv").write_text("day,x\n" + "".join(rows))
    assert abs(dated_forecast("in.csv", "--ahead", 5)[1] - [50, 55, 60, 65, 70]).max() < 0.5


def test_state_from_later_times_leaves_no_gap():
    foreflow("predict", log(range(30000, 36000, 60)), "--save-state", "state")
    result = summary("predict", log(range(0, 6000, 60)), "--load-state", "state")
    assert result["frames"] == 100 and "where the saved state ends" in result["warnings"][0]


def test_exact_cycle_has_no_mase():
    path = write(100 + 20 * np.sin(np.arange(60) * np.pi / 6))
    assert summary("compare", path, "--ahead", 3)["metrics"]["forecaster"]["mase"] is None


def test_given_period_is_used_before_it_could_be_found():
    clean, noisy = cycle(3000, 7000, noise=0.01)
    assert abs(forecast(write(noisy[:6900]), 100, "--period", 3000)[0] - clean[6900:]).mean() < 0.05


def test_forecast_is_never_wild():
    assert (
        15
        < forecast(CASES / "short.csv", 100)[0].min()
        <= forecast(CASES / "short.csv", 100)[0].max()
        < 60
    )
    np.testing.assert_allclose(forecast(CASES / "late_step.csv", 12)[0], 22.5, atol=2.8)
    clean, noisy = cycle(12, 312)
    noisy[[100, 290]] = 1e9
    np.testing.assert_allclose(forecast(write(noisy[:300]), 12)[0], clean[300:], atol=0.3)


@pytest.mark.parametrize("values", [[5] * 50, [0] * 50, [-3.5], [7, 7]])
def test_constant_is_carried_on_exactly(values):
    assert forecast(write(values), 3)[0].tolist() == [values[0]] * 3


@pytest.mark.parametrize("predictor", ["nlms", "kalman", "lms", "rls", "prnn", "cern", "series"])
def test_fed_back_forecast_stays_within_reach(predictor):
    step = forecast(CASES / "late_step.csv", 200, "--with", predictor)
    assert 19 < step[0].min() and step[0].max() < 26 and (step[1] < step[2]).all()
    ramp = forecast(write(range(1000)), 200, "--with", predictor)[0]
    assert 430 < ramp.min() and ramp.max() < 1460


def test_sound_is_fed_back():
    prediction = forecast(CLIP, "10ms", "--duration", 0.5)[0]
    assert len(prediction) == 160 and 0 < abs(prediction).max() < 1


@pytest.mark.parametrize("level", [0.8, 0.95])
@pytest.mark.parametrize("kind", ["walk", "noise", "heavy"])
def test_intervals_cover_what_they_say(kind, level):
    random = np.random.default_rng(2)
    steps = random.standard_t(3, 4000) if kind == "heavy" else random.normal(size=4000)
    write(np.cumsum(steps) if kind == "walk" else steps)
    result = summary("compare", "in.csv", "--ahead", 6, "--level", level)["metrics"]["forecaster"]
    np.testing.assert_allclose(result["by_horizon"]["coverage"], level, atol=0.035)


def test_backtest_agrees_with_numpy():
    x = cycle(7, 200)[1]
    rows = summary("compare", write(x), "--ahead", 10, "--with", "auto", "--with", "previous")[
        "metrics"
    ]
    scale = abs(x[7:] - x[:-7]).mean()
    for name, lag in [
        ("naive", lambda h: h),
        ("previous", lambda h: h),
        ("seasonal_naive", lambda h: 7 * -(-h // 7)),
    ]:
        errors = [abs(x[99 + h :] - x[99 + h - lag(h) : -lag(h)]).mean() for h in range(1, 11)]
        np.testing.assert_allclose(rows[name]["by_horizon"]["mae"], errors)
        assert rows[name]["mase"] == pytest.approx(np.mean(errors) / scale)
    assert rows["forecaster"]["mase"] < 0.85 * rows["seasonal_naive"]["mase"]
    assert "too few" in refusal("compare", "in.csv", "--ahead", 200)


def test_tuning_aims_at_the_backtest():
    write(cycle(7, 150, noise=1)[1])
    text = foreflow(
        "tune", "auto", "in.csv", "--ahead", 7, "--budget", 12, "-o", "best.yaml"
    ).stdout.decode()
    before, after = map(float, text.split("tuned on")[1].split()[:2])
    assert "mean mase" in text and after <= before
    assert len(forecast("in.csv", 3, "--with", "best.yaml")[0]) == 3


def test_each_row_gets_the_forecast_of_the_rows_so_far():
    x = cycle(5, 130)[1]
    x[[60, 129]] = np.nan
    every = columns(foreflow("predict", write(x), "--ahead", 3, "--each-row").stdout).reshape(
        130, 3, 4
    )
    for rows in (3, 17, 61, 110, 130):
        np.testing.assert_array_equal(every[rows - 1].T[1:], forecast(write(x[:rows]), 3))


def test_pipe_is_answered_row_by_row():
    with started(
        PROGRAM,
        "predict",
        "-",
        "--ahead",
        2,
        "--each-row",
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as run:
        run.stdin.write(b"day,x\n")
        for day in range(1, 6):
            run.stdin.write(f"2024-01-0{day},{day}\n".encode())
            run.stdin.flush()
            lines = [run.stdout.readline() for _ in range(3 if day == 1 else 2)]
        assert lines[1].endswith(b",2024-01-07\n") and round(float(lines[1].split(b",")[1])) == 7


def test_state_carries_a_forecaster_on():
    x = cycle(12, 200)[1]
    forecast(write(x[:77]), 12, "--save-state", "state")
    np.testing.assert_array_equal(
        forecast(write(x[77:]), 12, "--load-state", "state"), forecast(write(x), 12)
    )
    foreflow("predict", write(x[:77]), "--save-state", "state")
    np.testing.assert_array_equal(
        forecast(write(x[77:]), 12, "--load-state", "state")[0],
        forecast(write(x), 12, "--with", "series")[0],
    )


@pytest.mark.parametrize("predictor", ["auto", "rls"])
def test_columns_are_forecast_apart(predictor):
    a, b = cycle(4, 60)[1], 1000 * cycle(6, 60)[1]
    Path("two.csv").write_text("a,b\n" + "".join(f"{p},{q}\n" for p, q in zip(a, b)))
    both = forecast("two.csv", 5, "--column", "a", "--column", "b", "--with", predictor)
    np.testing.assert_array_equal(both[1::2], forecast(write(b), 5, "--with", predictor))


@pytest.mark.parametrize(
    "words, message",
    [
        ("--ahead 0", "from 1 to"),
        ("--ahead 2.5", "whole number"),
        ("--ahead 3m", "is no length"),
        ("--ahead 1e9", "from 1 to"),
        ("--period 12", "add --ahead"),
        ("--with forecaster", "say how far with --ahead"),
        ("--ahead 2 --each-row --with rls", "needs a forecaster"),
    ],
)
def test_unclear_request_is_refused(words, message):
    assert message in refusal("predict", write([1, 2, 3]), *words.split())


@pytest.mark.parametrize("words", [[], ["--with", "rls"]])
@pytest.mark.parametrize("values", [[], ["NA", "NA"]])
def test_nothing_is_forecast_from_nothing(values, words):
    assert "no values" in refusal("predict", write(values), "--ahead", 2, "-o", "out.csv", *words)
    assert not Path("out.csv").exists()


def shocks():
    t = np.arange(1200)
    tone = np.sin(t / 5) + 0.05 * np.random.default_rng(1).normal(size=1200)
    yield from (tone + 1e6 * (t == 600), tone + 1e6 * (t >= 600), tone + 1e4 * (t // 200))
    yield from (np.where((t > 300) & (t < 1000), fill, tone + t) for fill in (np.nan, 300))


def test_auto_keeps_up_with_the_previous_value_through_shocks():
    paths = [write(x, f"{n}.csv") for n, x in enumerate(shocks())] + sorted(CASES.glob("*.csv"))
    for entry in summary("compare", *paths, "--with", "auto")["inputs"]:
        assert (
            entry["metrics"]["auto"]["gain_db"] > entry["metrics"]["previous"]["gain_db"] - 1
        ), entry["input"]


def test_auto_gains_from_a_long_cycle():
    rows = summary("compare", write(cycle(150, 2000)[1]), "--with", "auto", "--skip", 1000)[
        "metrics"
    ]
    assert rows["auto"]["mse"] < 1.5 * 0.1**2


def test_spike_in_the_last_row_is_not_carried_on_but_lies_within():
    noise = 10 + np.random.default_rng(1).normal(size=200)
    for values, usual in [
        ([*noise, 1000], 10),
        ([0] * 30 + [3] + [0] * 17 + [5] + [0] * 22 + [4], 0),
    ]:
        prediction, lower, upper = forecast(write(values), 6)
        assert abs(prediction - usual).max() < 1 and (upper > values[-1]).all()


def test_huge_step_that_recurs_is_part_of_the_cycle():
    prediction = forecast(write(([10] * 11 + [500]) * 6), 12)[0]
    np.testing.assert_allclose(prediction, [10] * 11 + [500], atol=6)


def test_file_that_is_refused_halfway_gets_no_forecast():
    assert foreflow("predict", write([*range(5000), "1;2"]), "--ahead", 2, status=2).stdout == b""
