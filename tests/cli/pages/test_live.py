"""The dashboard follows a run, steers it, and says why it stopped."""

import os
import signal
import subprocess

import numpy as np
import pytest
from selenium.webdriver import Keys

from ...support.dashboard import NAME, served, tone_graph
from ...support.program import CLIP, read_wav, wait_for, write_wav
from ...support.reports import assert_samples, xy

pytestmark = pytest.mark.unsanitized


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


def test_page_is_there_before_a_pipe_has_sent_anything(page):
    with served("detect", "-", stdin=subprocess.PIPE) as server:
        assert page.open(server.address).text("#status") == "Waiting for the first results."
        server.process.stdin.write(b"date,level\n2020-01-01,1\n2020-01-02,4\n2020-01-03,2\n")
        server.process.stdin.flush()
        wait_for(lambda: page.text('[data-section^="events"] h2') == "0 events in level")


def test_zooming_a_live_plot_holds_it_and_shows_the_files_samples(page):
    samples = np.tile(read_wav(CLIP), 20)
    with served(
        "predict", write_wav("in.wav", samples), "--with", "rls", "-o", "out.wav"
    ) as server:
        plot = page.open(server.address).plot("signal")
        wait_for(lambda: page.table("gain_db") and plot.window()[1] > 9000)
        size = page.find(plot.area).size
        plot.show(4000, 4200)
        wait_for(lambda: "y" in plot.series()["input"][0])
        assert_samples(plot.series()["input"], samples / 32768)
        assert page.find(plot.area).size == size and page.plot("scope").window() == [-511, 0]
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
