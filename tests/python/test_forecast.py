import numpy as np
import pytest

import foreflow

from ..support.program import columns
from ..support.program import foreflow as program

pd = pytest.importorskip("pandas")
X = 10 + np.sin(np.arange(120) * np.pi / 6) + 0.1 * np.random.default_rng(1).normal(size=120)


def test_forecast_is_the_programs():
    rows = "".join(f"{value}\n" for value in X).encode()
    table = columns(program("predict", "-", "--ahead", 9, "--level", 0.8, stdin=rows).stdout)
    np.testing.assert_array_equal(foreflow.forecast(X, 9, level=0.8), table.T[1:])
    np.testing.assert_array_equal(foreflow.forecast(X, 9), table.T[1])
    np.testing.assert_array_equal(foreflow.forecast(np.c_[-X, X], 9)[:, 1], table.T[1])
    assert foreflow.forecast(X, 0).shape == (0,)


def test_forecast_does_not_depend_on_the_units():
    usual = foreflow.forecast(X, 9, level=0.9)
    for scale in (2.0**-70, 2.0**90):
        np.testing.assert_allclose(
            np.divide(foreflow.forecast(scale * X, 9, level=0.9), scale), usual
        )


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2020-01-01", periods=126, freq="MS", name="month"),
        pd.date_range("2024-03-26", periods=126, freq="60min", tz="Europe/Berlin"),
        pd.date_range("2023-11-30", periods=126, tz="Europe/Berlin"),
        pd.period_range("2000-01", periods=126, freq="Q"),
        pd.date_range("2020-01-01", periods=126).strftime("%Y-%m-%d"),
        pd.Index(pd.date_range("2020-01-01", periods=126).date),
        pd.RangeIndex(1900, 2026),
    ],
)
def test_series_keeps_its_index(index):
    series = pd.Series(X, index[:120], name="level")
    assert foreflow.predict(series).index.equals(series.index)
    for given in (series, series.drop(index[[50, 51]]), series[::-1][: 120 * (index.dtype != int)]):
        if len(given):
            result = foreflow.forecast(given, 6)
            assert result.index.equals(index[120:]) and result.index.name == index.name
            assert result.name == "level"
            np.testing.assert_allclose(result, 10 + np.sin(np.arange(6) * np.pi / 6), atol=0.3)


def test_frame_keeps_its_columns_and_ahead_may_be_a_time():
    frame = pd.DataFrame({"a": X, "b": -X}, pd.date_range("2020-01-01", periods=120, freq="30min"))
    prediction, lower, upper = foreflow.forecast(frame, "3h", level=0.9)
    assert (
        prediction.shape == (6, 2) and list(upper) == ["a", "b"] and (lower < upper).all(axis=None)
    )


def test_backtest_ranks_the_forecaster_first():
    rows = foreflow.backtest(X, 12)
    assert list(rows) == ["forecaster", "seasonal_naive", "naive"]
    assert rows["naive"]["by_horizon"]["mae"][0] == pytest.approx(abs(np.diff(X[59:])).mean())


def test_fed_back_forecast_is_what_feeding_back_by_hand_gives():
    graph, twin = foreflow.Graph("cern"), foreflow.Graph("cern")
    graph.process(X)
    twin.restore(graph.save())
    twin.set("freeze", True)
    for value in graph.forecast(8):
        assert twin.process([value])[0] == value


def test_index_that_changes_its_pace_is_forecast_at_the_last():
    pd = pytest.importorskip("pandas")
    minutes = np.r_[0:14400:10, 14400:17400:60]
    index = pd.Timestamp("2025-01-01") + pd.to_timedelta(minutes, "min")
    with pytest.warns(RuntimeWarning, match="1200 rows"):
        ahead = foreflow.forecast(pd.Series(np.sin(minutes * np.pi / 720), index), "6h")
    assert list(ahead.index) == [index[-1] + pd.Timedelta(hours=h) for h in range(1, 7)]
    assert abs(ahead - np.sin((minutes[-1] + 60 * np.arange(1, 7)) * np.pi / 720)).max() < 0.01


def test_channels_first_is_refused():
    with pytest.raises(ValueError, match="pass x.T"):
        foreflow.predict(np.zeros((2, 300)))
