"""What the reports and the dashboard show, in each browser."""

import csv
import datetime
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from selenium.webdriver import Keys

from ..support.browser import NARROW, Page, chromium, firefox
from ..support.dashboard import NAME, served, tone_graph
from ..support.program import CLIP, columns, foreflow, graph, read_wav, wait_for, write_wav

pytestmark = pytest.mark.unsanitized

FIRST_DAY = datetime.date(2021, 2, 20)
ABSENT, BLANK = range(300, 304), 500


@pytest.fixture(scope="module", params=[chromium, firefox])
def driver(request):
    with request.param() as driver:
        yield driver


@pytest.fixture
def page(driver):
    page = Page(driver)
    yield page
    page.leave()


def report(*words, status=0):
    done = foreflow(*words, "--report", "report.html", status=status)
    assert os.path.getsize("report.html") < 10e6
    return done


def day(frame):
    return str(FIRST_DAY + datetime.timedelta(days=int(frame)))


def pressures(days=700, spike=None):
    """Writes a daily table that lacks some rows and one value, and returns its frames."""
    noise = np.random.default_rng(1).normal(size=days)
    values = np.round(101325 + 8 * np.sin(2 * np.pi * np.arange(days) / 7) + noise, 2)
    if spike:
        values[spike] += 60
    values[[*ABSENT, BLANK]] = np.nan
    rows = [f"{day(n)},{x}\n" for n, x in enumerate(values) if n not in ABSENT]
    Path("air.csv").write_text("when,pressure (Pa)\n" + "".join(rows).replace("nan", ""))
    return values


def xy(points):
    return np.array([[point["x"], point["y"]] for point in points], float).T


def assert_samples(points, samples):
    x, y = xy(points)
    assert len(x) > 20 and np.array_equal(np.diff(x), np.ones(len(x) - 1))
    np.testing.assert_array_equal(y, samples[x.astype(int)])


def assert_band(points, samples):
    assert points[0]["from"] == 0 and points[-1]["to"] == len(samples)
    for point in points:
        stretch = samples[point["from"] : point["to"]]
        assert (point["low"], point["high"]) == (stretch.min(), stretch.max())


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
    [(start, end)] = page.open("report.html").plot("signal").shades()["missing"]
    assert start <= 7000 < end <= start + 16
    x, power = xy(page.plot("spectra").series()["input"])
    assert x[power.argmax()] == 0.25 and power.max() > 20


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
    assert "out of range" in page.text(".message") and "(6 runs)" in page.text(".message")


def test_two_hundred_files_fit_and_keep_their_colours(page):
    speech = read_wav(CLIP)
    files = [write_wav(f"{i}.wav", speech[100 * i : 100 * i + 12000]) for i in range(200)]
    report("compare", *files, "--with", "rls:order=4", "--with", "nlms", "--with", "lms")
    colours = page.open("report.html").plot("curves").colours()
    assert page.plot("inputs").colours() == colours and len(set(colours.values())) == 4
    page.choose("Input", "199.wav")
    assert page.plot("curves").colours() == colours
    assert_band(page.plot("signal").series()["input"], speech[19900:31900] / 32768)


def test_users_text_stays_text(page):
    text = "<img src=x onerror=alert(1)><!--<script>"
    Path(text + ".yaml").write_bytes(foreflow("nodes", "cern").stdout)
    for name in text, "<b>":
        Path(name + ".csv").write_text(f"date,{text}\n2020-01-01,1\n2020-01-02,3\n2020-01-05,2\n")
    for words in (
        ("compare", text + ".csv", "<b>.csv", "--with", text + ".yaml"),
        ("sweep", "nlms", text + ".csv", "--grid", "scaling=auto,<b>"),
        ("predict", text + ".csv", "--ahead", 2),
    ):
        report(*words)
        assert page.open("report.html").plot("signal").titles()[1] == text
        assert text in page.plot("signal").read(1)
        assert page.run("return document.querySelectorAll('img, [src], .canvas b').length") == 0


def test_diagram_zooms_opens_subgraphs_and_inspects_any_node(page):
    def boxes():
        script = """return [...document.querySelectorAll("[data-node]")].map((box) =>
                      [box.dataset.node, box.querySelector("rect:last-of-type").getBoundingClientRect().toJSON()])"""
        return dict(page.run(script))

    report("predict", write_wav("in.wav", read_wav(CLIP)[:500]), "-o", "out.csv")
    page.open("report.html").click('[data-node="output"]')
    assert "out.csv" in page.text('[data-card="inspector"]')
    page.press('[data-node="predictor"]', Keys.ENTER, Keys.ENTER)
    inner = boxes()
    assert len(inner) > 15 and min(box["height"] for box in inner.values()) > 30
    crossings = """return [...document.querySelectorAll(".wire")].filter((wire) =>
        Array.from({length: 50}, (_, i) => i / 50).some((share) => {
          const { x, y } = wire.getPointAtLength(share * wire.getTotalLength()).matrixTransform(wire.getScreenCTM());
          return arguments[0].some((box) => x > box.left + 4 && x < box.right - 4 && y > box.top + 4 && y < box.bottom - 4);
        })).length"""
    assert page.run(crossings, list(inner.values())) == 0
    page.press(".diagram", "+")
    assert boxes()["predictor/slow"]["height"] > 1.3 * inner["predictor/slow"]["height"]
    page.click('[data-node="predictor/slow"]')
    assert len(page.plot("node-weights").series()["predictor/slow"]) == 40
    page.press(".diagram", Keys.ESCAPE)
    assert "predictor" in boxes()


def test_phone_and_keyboard(page):
    values = pressures()
    report("compare", "air.csv", "--with", "rls")
    plot = page.open("report.html", NARROW, 800).plot("signal")
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
    assert page.find("h1").size["height"] < 40
    page.swipe(
        "touch", *[(plot.place_of(a), plot.place_of(b)) for a, b in ((300, 150), (400, 550))]
    )
    start, end = plot.window()
    assert 150 < end - start < 250
    page.swipe("touch", (plot.place_of(end - 20), plot.place_of(start + 20)))
    assert plot.window()[0] > start + 50
    if page.is_chromium:  # Firefox does not scroll for a finger that is only simulated.
        (x, y), top = plot.place_of(end), page.run("return scrollY")
        page.swipe("touch", ((x, y), (x, y - 150)))
        wait_for(lambda: page.run("return scrollY") > top + 50)

    page.find(plot.area).send_keys(Keys.ESCAPE, "0", "+" * 5, Keys.ARROW_RIGHT)
    assert np.diff(plot.window()) == pytest.approx(699 / 32)
    assert page.text(plot.area + " .readout").split("\n")[:2] == [
        day(350),
        f"pressure (Pa) {values[350]}",
    ]


def test_printed_report_has_every_row_and_whole_plots_in_colour(page):
    pressures()
    report("predict", "air.csv", "--ahead", 60)
    Path("page.pdf").write_bytes(page.open("report.html").printed())
    sheets = subprocess.check_output(["pdftotext", "-layout", "page.pdf", "-"], text=True).split(
        "\f"
    )
    assert all(day(frame) in "".join(sheets) for frame in range(700, 760))
    [number] = [i for i, sheet in enumerate(sheets, 1) if "Error\n" in sheet]
    assert re.search(r"Error\n.*2022-01.*when", sheets[number - 1], re.DOTALL)
    line = f"pdftoppm -r 50 -f {number} -l {number} page.pdf".split()
    pixels = np.frombuffer(subprocess.check_output(line).split(b"\n", 3)[3], "u1").reshape(-1, 3)
    assert np.sum(pixels[:, 2] - 70.0 > pixels[:, 0]) > 1500  # the error's blue line


def recent_gain(page):
    rows = page.table("gain_db")
    return float(rows[0]["Last 2 s, dB"].replace("–", "0")) if rows else 0


def test_live_plots_move_and_controls_keep_focus_and_explain_themselves(page):
    def field():
        return page.run("return [document.activeElement.name, document.activeElement.value]")

    with served("run", tone_graph("type: nlms, step: 0.25")) as server:
        page.open(server.address)
        wait_for(lambda: recent_gain(page) > 15)
        x, y = xy(page.plot("scope").series()["x"])
        assert len(x) == 512 and y.std() == pytest.approx(0.3 / 2**0.5, rel=0.05)
        end = page.plot("signal").window()[1]
        step = page.find('[name="step"]')
        step.send_keys(Keys.CONTROL, "a")
        step.send_keys("-")
        wait_for(lambda: page.plot("signal").window()[1] > end + 4000)
        step.send_keys("1", Keys.ENTER)
        assert "is -1, which is out of range" in wait_for(
            lambda: page.text('.field:has([name="step"]) .alarm')
        )
        assert field() == ["step", "0.25"]
        step.send_keys(Keys.CONTROL, "a")
        step.send_keys("5", Keys.ENTER)
        wait_for(lambda: "back at 0.25" in page.text('.field:has([name="step"])'))
        wait_for(lambda: field() == ["step", "0.25"])
        assert page.text("#status") == "Running."

        for name in "freeze", "reset", "reset-scores":  # with no pause between
            page.click(f'[name="{name}"]')
        wait_for(lambda: abs(recent_gain(page)) < 1)
        assert page.find('[name="freeze"]').get_property("checked")
        assert NAME in page.text('[data-table="costs"]')
        page.click('[data-node="hiss"]')
        wait_for(lambda: page.text('[data-plot="probe"] h3') == "The latest samples of hiss")
        assert xy(page.plot("probe").series()["channel 1"])[1].std() < 0.02

        server.process.send_signal(signal.SIGINT)
        wait_for(lambda: page.text("#status").startswith("Stopped by Ctrl-C"))
        assert server.process.wait(10) == 0 and "freeze true, not false" in page.text()


def test_zooming_a_live_plot_holds_it_and_shows_the_files_samples(page):
    samples = np.tile(read_wav(CLIP), 20)
    with served(
        "predict", write_wav("in.wav", samples), "--with", "rls", "-o", "out.wav"
    ) as server:
        plot = page.open(server.address).plot("signal")
        wait_for(lambda: page.table("gain_db") and plot.window()[1] > 9000)
        plot.show(4000, 4200)
        wait_for(lambda: "y" in plot.series()["input"][0])
        assert_samples(plot.series()["input"], samples / 32768)
        page.click('[name="hold"]')
        assert plot.window()[0] == 0
        server.process.send_signal(signal.SIGINT)
        wait_for(lambda: page.text("#status").startswith("Interrupted by Ctrl-C"))


@pytest.mark.parametrize(
    "last_row, status",
    [
        (b"", "Finished: the input has ended."),
        (b"2020-01-04,1,1,1\n", "Ended with a failure: "),
        (None, "foreflow does not answer"),
    ],
    ids=["end", "failure", "crash"],
)
def test_page_says_why_the_run_stopped_and_keeps_its_results(page, last_row, status):
    reading, writing = os.pipe()
    os.write(writing, b"date,level\n2020-01-01,1\n2020-01-02,4\n2020-01-03,2\n")
    with served("compare", "-", "--with", "rls", stdin=reading) as server, open(
        writing, "wb"
    ) as rows:
        os.close(reading)
        page.open(server.address)
        wait_for(lambda: page.table("gain_db"))
        if last_row is None:
            server.process.kill()
        else:
            rows.write(last_row)
            rows.close()
        wait_for(lambda: page.text("#status").startswith(status))
        server.process.wait(10)
        assert list(xy(page.plot("signal").series()["level"])[1]) == [1, 4, 2]
        assert page.plot("signal").read(1).startswith("2020-01-02")
