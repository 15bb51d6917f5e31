"""A report can be read by mouse, touch and keyboard, and on paper."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from selenium.webdriver import Keys

from ...support.browser import NARROW
from ...support.program import CLIP, foreflow, read_wav, wait_for, write_wav
from ...support.reports import day, pressures, report

pytestmark = pytest.mark.unsanitized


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
        script = """return [...document.querySelectorAll("[data-node] rect:last-of-type")].map(
            (box) => [box.parentNode.dataset.node, box.getBoundingClientRect().toJSON()])"""
        return dict(page.run(script))

    report("predict", write_wav("in.wav", read_wav(CLIP)[:500]), "-o", "out.csv")
    page.open("report.html").click('[data-node="output"]')
    assert "out.csv" in page.text('[data-card="inspector"]')
    page.press('[data-node="predictor"]', Keys.ENTER, Keys.ENTER)
    inner = boxes()
    assert len(inner) > 15 and min(box["height"] for box in inner.values()) > 30
    crossings = """return [...document.querySelectorAll(".wire")].filter((wire) =>
        Array.from({length: 50}, (_, i) => i / 50).some((share) => {
          const point = wire.getPointAtLength(share * wire.getTotalLength());
          const { x, y } = point.matrixTransform(wire.getScreenCTM());
          return arguments[0].some((box) =>
            x > box.left + 4 && x < box.right - 4 && y > box.top + 4 && y < box.bottom - 4);
        })).length"""
    assert page.run(crossings, list(inner.values())) == 0
    page.press(".diagram", "+")
    assert boxes()["predictor/slow"]["height"] > 1.3 * inner["predictor/slow"]["height"]
    page.click('[data-node="predictor/slow"]')
    assert len(page.plot("node-weights").series()["predictor/slow"]) == 40
    page.press(".diagram", Keys.ESCAPE)
    assert "predictor" in boxes()


def test_diagram_has_room_for_a_wire_that_goes_around_its_boxes(page):
    report("run", "examples/echo_cancelling", "--duration", 0.1)
    outside = """
        const { x, y, width, height } = document.querySelector(".diagram svg").viewBox.baseVal;
        return [...document.querySelectorAll(".wire")].map((wire) => wire.getBBox()).map((box) =>
          box.x < x || box.x + box.width > x + width ||
          box.y < y || box.y + box.height > y + height)"""
    assert set(page.open("report.html").run(outside)) == {False}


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
