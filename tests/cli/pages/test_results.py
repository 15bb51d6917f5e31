"""Each job's report shows that job's result."""

import csv
import os
import re

import numpy as np
import pytest

from ...support.program import CLIP, columns, graph, read_wav, write_wav
from ...support.reports import assert_band, day, pressures, report, xy

pytestmark = pytest.mark.unsanitized


def test_plot_shows_where_one_predictor_beats_another(page):
    steps = np.random.default_rng(1).normal(size=4096)
    np.savetxt("two.csv", np.concatenate([steps, np.cumsum(steps)]))
    graph("p: {type: gain, in: in, factor: 0}", "out: {type: delay, in: p}", name="zero.yaml")
    with open("zero.yaml", "a") as file:
        file.write("inputs: [in]\noutputs: {out: out}\n")
    report("compare", "two.csv", "--with", "zero.yaml")
    x, lead = xy(page.open("report.html").plot("lead").series()["zero"])
    assert lead[x < 4096].mean() == pytest.approx(3, abs=0.3) and lead[x > 4200].mean() < -15
    page.choose("than", "zero")
    np.testing.assert_allclose(xy(page.plot("lead").series()["previous"])[1], -lead)


@pytest.mark.parametrize("predictor", ["auto", "rls"])
def test_forecast_is_the_one_that_was_written(page, predictor):
    pressures()
    written = report("predict", "air.csv", "--ahead", 10, "--with", predictor).stdout.decode()
    rows = list(csv.DictReader(written.splitlines()))
    series = page.open("report.html").plot("forecast").series()
    assert [point["x"] for point in series["forecast"]] == list(range(700, 710))
    for name, part, column in (
        ("forecast", "y", "prediction"),
        ("95% interval", "low", "lower"),
        ("95% interval", "high", "upper"),
    ):
        plotted = [point[part] for point in series[name]]
        assert plotted == pytest.approx([float(row[column]) for row in rows], abs=1e-4)
    assert [row["when"] for row in page.table("forecast")] == [row["when"] for row in rows]


def test_backtest_plots_the_errors_that_its_table_has(page):
    values = pressures()
    report("compare", "air.csv", "--ahead", 3)
    for row in page.open("report.html").table("mae"):
        page.run("choose({predictor: arguments[0]})", row["Predictor"])
        errors = xy(page.plot("horizons").series()[row["Predictor"]])[1]
        assert errors.mean() == pytest.approx(float(row["Mean absolute error"]), rel=1e-3)
        x, y = xy(page.plot("backtest").series()[row["Predictor"]])
        assert np.nanmean(abs(values[x.astype(int)] - y)) == pytest.approx(errors[-1], rel=1e-4)


def test_backtests_of_several_series_are_compared_on_one_scale(page):
    os.mkdir("series")
    walk = np.random.default_rng(1).normal(size=80).cumsum()
    np.savetxt("series/small.csv", walk)
    np.savetxt("series/large.csv", 1e6 * walk)
    report("compare", "series/small.csv", "series/large.csv", "--ahead", 2)
    small, large = xy(page.open("report.html").plot("inputs").series()["naive"])[1]
    [row] = [row for row in page.table("mae") if row["Predictor"] == "naive"]
    assert small == pytest.approx(large) and f"{small:.3f}" == row["MASE"]
    assert [row["Input"] for row in page.table("inputs")] == ["small.csv", "large.csv"]
    assert page.plot("backtest").titles() == ("row", "input")


def test_users_graph_shows_its_backtest_and_each_scores_own_cost(page):
    values = pressures()
    path = graph(
        "x: {type: csv_in, path: air.csv}",
        "f: {type: naive, in: x, ahead: 2}",
        "test: {type: backtest, target: x, forecast: f, lower: f.lower, upper: f.upper, skip: 600}",
        "dear: {type: auto, in: x}",
        "cheap: {type: delay, in: x}",
        "a: {type: metrics, target: x, prediction: dear}",
        "b: {type: metrics, target: x, prediction: cheap}",
    )
    report("run", path)
    x, y = xy(page.open("report.html").plot("backtest").series()["test (f)"])
    assert x[0] == 601
    np.testing.assert_allclose(y, values[x.astype(int) - 2], atol=1e-4)
    costs = {row["Predictor"]: float(row["Cost, ns per frame"]) for row in page.table("gain_db")}
    assert costs["a (dear)"] > 3 * costs["b (cheap)"]


@pytest.mark.parametrize(
    "words", [("detect", "air.csv"), ("run", "examples/anomaly", "--set", "input=air.csv")]
)
def test_events_are_on_the_series(page, words):
    values = pressures(spike=600)
    report(*words)
    plot = page.open("report.html").plot("events")
    assert {"x": 600, "y": values[600]} in plot.series()["flagged"]
    assert 600 in [start for start, _ in plot.shades()["event"]]
    row = next(row for row in page.table("events") if row["When"] == day(600))
    assert float(row["Value"]) == values[600] and row["Why"] == "far from what was expected"
    page.click('[data-table="events"] tbody tr:last-child button')
    assert 500 < page.plot("event-score").window()[0] < 600


def test_echo_is_shown_before_and_after(page):
    far = np.tile(read_wav(CLIP), 2)
    near = np.convolve(far, [0] * 20 + [0.5, -0.2, 0.1])[: len(far)].round()
    write_wav("far.wav", far)
    after = columns(report("cancel", write_wav("near.wav", near), "far.wav").stdout)[:, 0]
    levels = page.open("report.html").plot("echo-levels").series()
    for name, samples in ("microphone", near / 32768), ("cleaned", after):
        x, y = xy(levels[name])
        step = int(x[1] - x[0])
        assert y[100] == pytest.approx(
            10 * np.log10(samples[100 * step : 101 * step].var()), abs=0.01
        )
    [row] = page.table("cancelling")
    so_far = page.plot("reduction").series()["so far, where the far end is alone"]
    assert row["Echo reduction, dB"] == f"{so_far[-1]['y']:.2f}" and so_far[-1]["y"] > 5
    assert so_far[-2]["y"] == pytest.approx(so_far[-1]["y"], abs=0.5)


def test_identified_system_is_plotted(page):
    report("run", "examples/identification")
    weights = xy(page.open("report.html").plot("weights").series()["score (model)"])[1]
    assert weights == pytest.approx([0.5, -0.4, 0.3, 0.1, 0, 0], abs=0.01)


def test_sweep_plots_each_setting_and_marks_the_best_over_all_files(page):
    noise = np.random.default_rng(1).normal(size=2000)
    np.savetxt("noise.csv", noise)  # which favours the fewest weights
    np.savetxt("tones.csv", np.sin(np.arange(2000)) + np.sin(0.3 * np.arange(2000)) + noise / 50)
    grid = "--grid", "order=1,4,8", "--grid", "forgetting=0.98,1,7"
    table = report("sweep", "rls", "noise.csv", "tones.csv", *grid).stdout.decode()
    means = {}
    for row in csv.DictReader(table.splitlines()):
        if not row["error"]:
            point = row["order"], row["forgetting"]
            means[point] = means.get(point, 0) + float(row["gain_db"]) / 2
    order, forgetting = max(means, key=means.get)
    assert order != "1"
    assert page.open("report.html").text("h2") == f"Best: order={order} forgetting={forgetting}"
    plot = page.plot("setting order")
    best = [max(means[one, "0.98"], means[one, "1"]) for one in plot.ticks()]
    assert xy(plot.series()["with the best other settings"])[1] == pytest.approx(best, abs=1e-4)
    assert plot.series()[f"best, at {order}"][0]["x"] == plot.ticks().index(order)
    assert re.match(r"6 of 18 runs failed.\s+.*out of range.*\(6 runs\)", page.text(".messages"))


def test_many_failures_do_not_bury_a_sweeps_result(page):
    np.savetxt("noise.csv", np.random.default_rng(1).normal(size=200))
    report("sweep", "rls", "noise.csv", "--grid", "forgetting=1:9:1")
    assert page.open("report.html").text(".messages").count("out of range") == 1
    page.click(".messages button")
    assert page.text(".messages").count("out of range") == 8


def test_two_hundred_files_fit_and_keep_their_colours(page):
    speech = read_wav(CLIP)
    files = [write_wav(f"{i}.wav", speech[100 * i : 100 * i + 12000]) for i in range(200)]
    report("compare", *files, "--with", "rls:order=4", "--with", "nlms", "--with", "lms")
    colours = page.open("report.html").plot("curves").colours()
    assert page.plot("inputs").colours() == colours and len(set(colours.values())) == 4
    page.choose("Input", "199.wav")
    assert page.plot("curves").colours() == colours
    assert_band(page.plot("signal").series()["input"], speech[19900:31900] / 32768)
