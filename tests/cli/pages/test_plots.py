"""A report's plots have the file's own samples, times and gaps."""

import json
from pathlib import Path

import numpy as np
import pytest

from ...support.program import CLIP, columns, read_wav, write_wav
from ...support.reports import (
    ABSENT,
    BLANK,
    assert_band,
    assert_samples,
    day,
    pressures,
    report,
    xy,
)

pytestmark = pytest.mark.unsanitized


def test_dragging_zooms_every_time_plot_down_to_the_files_samples(page):
    samples = read_wav(CLIP) / 32768
    errors = columns(report("predict", CLIP, "--with", "rls").stdout)[:, 2]
    plot = page.open("report.html").plot("signal")
    assert_band(plot.series()["input"], samples)
    assert plot.titles() == ("time, s", "amplitude, full scale 1")
    for start, end in (19000, 22000), (20000, 20160):
        page.swipe("mouse", (plot.place_of(start), plot.place_of(end)))
    assert plot.window() == pytest.approx([20000, 20160], abs=6)
    assert page.plot("error").window() == page.plot("curves").window() == plot.window()

    assert_samples(plot.series()["input"], samples)
    x, y = xy(page.plot("error").series()["error of rls"])
    np.testing.assert_allclose(y, errors[x.astype(int)], rtol=1e-6)
    inside = slice(4, -4)
    colour = plot.colours()["rls"]
    assert all(page.plot("error").has_ink(colour, zip(x[inside], y[inside])))
    assert not any(
        page.plot("error").has_ink(colour, zip(x[inside], y[inside] * 0 + 1.1 * y.max()))
    )
    said = plot.read(20100).split()
    assert float(said[0]) == pytest.approx(20100 / 16000, abs=4e-5)
    assert float(said[3]) == pytest.approx(samples[20100], rel=1e-14)
    assert "error of rls" in page.text('[data-plot="error"] .readout')


def test_long_clip_is_a_true_band_where_its_samples_do_not_fit(page):
    samples = np.resize(read_wav(CLIP), 600 * 16000)
    report("compare", write_wav("long.wav", samples), "--with", "nlms")
    samples = samples / 32768
    plot = page.open("report.html").plot("signal")
    assert_band(plot.series()["input"], samples)
    (_, kept), (again, _) = plot.shades()["samples kept"][100:102]
    plot.show(kept + 10, min(again, kept + 330) - 10)
    blocks = [point for point in plot.series()["input"] if point["x"] > kept]
    assert blocks and all(point["coarse"] and "y" not in point for point in blocks)
    page.click('[data-plot="signal"] .note button')
    start, end = plot.window()
    assert_samples([p for p in plot.series()["input"] if start <= p["x"] <= end], samples)


def test_curves_end_at_the_tables_figures_on_whichever_channel_is_shown(page):
    speech = read_wav(CLIP)[:20011]
    stereo = np.stack([speech, np.random.default_rng(1).integers(-900, 900, len(speech))], 1)
    field = "--with", "nlms", "--with", "rls", "--skip", 4000
    report("compare", write_wav("two.wav", stereo), *field, "--summary", "s.json")
    metrics = json.loads(Path("s.json").read_text())["metrics"]
    rows = page.open("report.html").table("gain_db")
    assert [row["Predictor"] for row in rows] == sorted(
        metrics, key=lambda p: -metrics[p]["gain_db"]
    )
    curves = page.plot("curves")
    for row in rows:
        label = row["Predictor"]
        x, y = xy(curves.series()[label])
        assert x[-1] == len(speech) - 1 and y[-1] == metrics[label]["gain_db"]
        assert row["Gain, dB"] == f"{y[-1]:.2f}" and y[-2] == pytest.approx(y[-1], abs=0.05)
        assert float(row["Cost, ns per frame"]) == pytest.approx(
            metrics[label]["ns_per_frame"], 0.01
        )
        assert page.plot("spectra").colours()[f"error of {label}"] == curves.colours()[label]
    assert page.plot("signal").shades() == {"not scored": [[0, 4000]]}
    page.choose("Channel", "2 of 2")
    assert_band(page.plot("signal").series()["input[2]"], stereo[:, 1] / 32768)


def test_zoomed_curve_fills_its_plot_between_two_of_its_points(page):
    report("predict", CLIP, "--with", "rls")
    plot = page.open("report.html").plot("curves")
    x, y = xy(plot.series()["rls"])
    window = x[100] + 10, x[101] - 10
    plot.show(*window)
    low, high = sorted(np.interp(window, x, y))
    assert plot.run("return plot.range") == pytest.approx([low, high], abs=0.1 * (high - low))


def test_silence_does_not_flatten_the_plot_of_power(page):
    noise = np.random.default_rng(1).normal(size=2048)
    np.savetxt("late.csv", np.concatenate([1e-65 * noise, noise]))
    report("predict", "late.csv", "--with", "previous")
    x, y = xy(page.open("report.html").plot("levels").series()["error of previous"])
    assert np.isnan(y[x < 2048]).all() and y[x > 2048].mean() == pytest.approx(3, abs=0.5)


def test_dates_and_gaps_are_the_files(page):
    values = pressures()
    report("compare", "air.csv", "--with", "rls")
    plot = page.open("report.html").plot("signal")
    assert plot.titles() == ("when", "pressure (Pa)")
    assert_samples(plot.series()["pressure (Pa)"], values)
    assert [start for start, _ in plot.shades()["missing"]] == [*ABSENT, BLANK]
    assert "2022-01" in plot.ticks() and all(101300 <= int(y) <= 101350 for y in plot.ticks("y"))
    assert "rows are absent" in page.text(".warning")
    plot.show(290, 320)
    assert plot.read(310).split("\n")[:2] == [day(310), f"pressure (Pa) {values[310]}"]
    assert plot.read(301).split("\n")[:2] == [day(301), "pressure (Pa) missing"]
    assert not plot.has_ink("#7d8899", [(301.5, y) for y in range(101310, 101340)]).count(True)
    x, power = xy(page.plot("spectra").series()["pressure (Pa)"])
    assert x[power.argmax()] == pytest.approx(1 / 7, abs=0.002)
    assert page.plot("spectra").titles()[0] == "frequency, cycles per year"


def test_leap_in_uneven_times_is_marked(page):
    times = 1.6e9 + np.cumsum(np.random.default_rng(1).integers(1, 90, 400))
    times[250:] += 1e6
    Path("log.csv").write_text("time,x\n" + "".join(f"{t:.0f},{t % 7}\n" for t in times))
    report("predict", "log.csv", "--with", "previous")
    plot = page.open("report.html").plot("signal")
    [(start, end)] = plot.shades()["time leaps or goes back"]
    assert 249 < start < end < 251
    plot.show(240, 260)
    for frame in 249, 250:
        assert plot.read(frame).startswith(
            str(np.datetime64(int(times[frame]), "s")).replace("T", " ")
        )
    assert page.plot("spectra").titles()[0] == "frequency, cycles per row"


def test_one_gap_shows_in_a_band_and_the_spectrum_has_the_last_frames(page):
    samples = np.random.default_rng(1).normal(size=20 * 512 + 400)
    samples[-400:] += 30 * np.sin(np.arange(400) * np.pi / 2)
    samples[7000] = np.nan
    np.savetxt("long.csv", samples)
    report("predict", "long.csv", "--with", "previous", "-o", "out.csv")
    plot = page.open("report.html").plot("signal")
    [(start, end)] = plot.shades()["partly missing"]
    assert start <= 7000 < end <= start + 16 and "missing" not in plot.shades()
    plot.show(6900, 7100)
    assert plot.shades()["missing"] == [[7000, 7001]]
    x, power = xy(page.plot("spectra").series()["input"])
    assert x[power.argmax()] == 0.25 and power.max() > 20


def test_times_finer_than_a_millisecond_are_the_files(page):
    times = [f"12:00:{n / 2000:07.4f}" for n in range(60)]
    Path("log.csv").write_text("time,x\n" + "".join(f"{t},{n % 7}\n" for n, t in enumerate(times)))
    report("predict", "log.csv", "--with", "previous")
    plot = page.open("report.html").plot("signal")
    assert [plot.read(n).split()[0] for n in (19, 20)] == [times[19] + "00", times[20] + "00"]


def test_repeated_time_leaves_the_ticks_at_round_dates(page):
    hours = np.datetime64("2021-03-01T05:30") + 60 * np.insert(np.arange(200), 90, 90)
    Path("log.csv").write_text("time,x\n" + "".join(f"{t},{n % 7}\n" for n, t in enumerate(hours)))
    report("predict", "log.csv", "--with", "previous")
    assert "2021-03-04" in page.open("report.html").plot("signal").ticks()


def test_one_row_is_a_dot_and_a_plot_with_no_values_has_no_axes(page):
    Path("one.csv").write_text("date,x\n2020-01-01,5\n")
    report("compare", "one.csv", "--with", "rls")
    plot = page.open("report.html").plot("signal")
    assert plot.window() == [-0.5, 0.5] and plot.ticks() == ["2020-01-01"]
    assert plot.series()["x"][0]["y"] == 5
    assert page.text('[data-plot="curves"] .plot') is None
    assert "no value to plot" in page.text('[data-plot="curves"]')
