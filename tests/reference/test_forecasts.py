"""The figures of docs/forecasting.md. With -s, pytest prints them."""

import gzip
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import foreflow

DATA = Path(os.environ["FOREFLOW_DATA"]) / "forecasting"


def scores(entry, step):
    """MASE, coverage, and the farthest that a forecast strays, in ranges of the series."""
    train, test, period = np.array(entry["train"]), np.array(entry["test"]), entry["m"]
    dated = step and pd.Series(train, pd.date_range("1900-01-01", periods=len(train), freq=step))
    prediction, lower, upper = foreflow.forecast(dated if step else train, len(test), level=0.95)
    return (
        abs(prediction - test).mean() / abs(train[period:] - train[:-period]).mean(),
        ((lower <= test) & (test <= upper)).mean(),
        max(prediction.max() - train.max(), train.min() - prediction.min()) / np.ptp(train),
    )


@pytest.mark.parametrize(
    "name, step, most, coverage",
    [
        ("m4_hourly", None, 0.72, (0.92, 0.98)),
        ("m4_hourly", "60min", 0.72, (0.92, 0.98)),
        ("m3_monthly", "MS", 0.85, (0.9, 0.98)),
        ("m3_monthly", None, 0.85, (0.9, 0.98)),
        ("m3_quarterly", None, 1.10, (0.9, 0.98)),
        ("m3_yearly", None, 2.70, (0.9, 0.98)),
    ],
)
def test_competition(name, step, most, coverage):
    with gzip.open(DATA / f"{name}.jsonl.gz") as lines:
        rows = np.array([scores(json.loads(line), step) for line in lines])
    mase, covered, strayed = rows.T
    print(
        name,
        step,
        *(f"{x:.3f}" for x in (mase[::2].mean(), mase[1::2].mean(), mase.mean())),
        end=" ",
    )
    print(f"{covered.mean():.3f} {strayed.max():.2f}")
    assert mase.mean() <= most and coverage[0] <= covered.mean() <= coverage[1]
    assert strayed.max() < 2


def test_forecaster_beats_both_baselines_on_each_column_of_a_sensor_log():
    table = pd.read_csv(DATA / "ETTh1.csv", index_col=0, parse_dates=True)
    for name in table:
        rows = foreflow.backtest(table[name], "24h")
        print(
            name,
            {label: round(row["mase"], 3) for label, row in rows.items()},
            rows["forecaster"]["coverage"],
        )
        assert next(iter(rows)) == "forecaster"
