"""Headless browsers, and a page as its reader meets it."""

import base64
import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from .marionette import Marionette
from .program import connected, free_port, started, wait_for

WIDE, NARROW = 1360, 390


@contextlib.contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless",
        "disable-gpu",
        "disable-quic",
        "no-first-run",
        "disable-sync",
        "disable-background-networking",
        "disable-component-update",
    ):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@contextlib.contextmanager
def firefox():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        port = free_port()
        # It has no business on the network, so its proxy is a port where nothing listens.
        Path(profile, "user.js").write_text(
            f'user_pref("marionette.port", {port});'
            'user_pref("network.proxy.type", 1);'
            'user_pref("network.proxy.socks", "127.0.0.1");'
            'user_pref("network.proxy.socks_remote_dns", true);'
            f'user_pref("network.proxy.socks_port", {free_port()});'
        )
        line = "firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with started(*line, env={**os.environ, "HOME": profile}, **quiet):
            with connected(port) as connection:
                with webdriver.Remote(Marionette(connection)) as driver:
                    yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.is_chromium = isinstance(driver, webdriver.Chrome)

    def open(self, place, width=WIDE, height=1000):
        """A file or an address. Firefox has no window as narrow as a phone, and takes its least."""
        if self.is_chromium:
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        else:
            self.driver.set_window_size(width, height)
        self.driver.get(place if "://" in place else Path(place).absolute().as_uri())
        self.run(
            """window.errors = [];
            onerror = onunhandledrejection = (event) => errors.push(`${event.reason ?? event}`)"""
        )
        wait_for(lambda: self.text("#status"))
        return self

    def leave(self):
        """A script's error fails the test."""
        errors = self.run("return window.errors ?? []")
        if self.is_chromium:
            errors += [
                one
                for one in self.driver.get_log("browser")
                if one["source"] not in ("network", "rendering")
            ]
        self.driver.get("about:blank")
        assert errors == [], errors

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def text(self, selector="body"):
        return self.run("return document.querySelector(arguments[0])?.innerText", selector)

    def find(self, selector):
        """In the middle of the window, once it is there."""
        script = """const found = document.querySelector(arguments[0]);
                    found?.scrollIntoView({block: "center", inline: "center"});
                    return found"""
        return wait_for(lambda: self.run(script, selector))

    def click(self, selector):
        self.find(selector)
        script = """const box = document.querySelector(arguments[0]).getBoundingClientRect();
                    return [box.left + box.width / 2, box.top + box.height / 2]"""
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*map(round, self.run(script, selector))).click()
        actions.perform()

    def press(self, selector, *keys):
        self.run("arguments[0].focus()", self.find(selector))
        ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, name, words):
        """The first entry of a list that has the words."""
        script = """const list = document.getElementsByName(arguments[0])[0];
                    const has = (option) => option.text.includes(arguments[1]);
                    list.value = [...list.options].find(has).value;
                    list.dispatchEvent(new Event("change"))"""
        self.run(script, name, words)

    def table(self, name):
        """Its rows, each by the titles of the columns."""
        script = """return [...document.querySelectorAll(`[data-table="${arguments[0]}"] tr`)]
                      .map((row) => [...row.cells].map((cell) => cell.textContent))"""
        titles, *rows = self.run(script, name) or [[]]
        return [dict(zip(titles, row)) for row in rows]

    def plot(self, name):
        return Plot(self, f'[data-plot="{name}"]')

    def swipe(self, kind, *paths):
        """Moves a mouse, or some fingers, each from one place in the window to another."""
        actions = ActionBuilder(self.driver, duration=0)
        actions.devices.clear()
        for finger, ((x0, y0), (x1, y1)) in enumerate(paths):
            pointer = actions.add_pointer_input(kind, f"{kind} {finger}")
            for step in range(5):
                x, y = x0 + (x1 - x0) * step / 4, y0 + (y1 - y0) * step / 4
                pointer.create_pointer_move(duration=20, x=round(x), y=round(y), origin="viewport")
                if step == 0:
                    pointer.create_pointer_down(button=0)
            pointer.create_pointer_up(0)
        actions.perform()

    def printed(self):
        """As a PDF."""
        return base64.b64decode(self.driver.print_page())


class Plot:
    """Positions along a time axis are frames."""

    def __init__(self, page, card):
        self.page, self.card, self.area = page, card, card + " .plot"

    def run(self, script, *arguments):
        found = "const plot = document.querySelector(arguments[arguments.length - 1]).widget;"
        return self.page.run(found + script, *arguments, self.area)

    def window(self):
        return self.run("return [plot.view.from, plot.view.to]")

    def show(self, start, end):
        self.run("setWindow(plot.axis, [arguments[0], arguments[1]])", start, end)

    def series(self):
        """The points of each, by its name. A value that is missing is None."""
        script = (
            "return plot.series.map(({name, points}) => [name, JSON.parse(JSON.stringify(points))])"
        )
        return dict(self.run(script))

    def colours(self):
        return dict(self.run("return plot.series.map(({name, colour}) => [name, colour])"))

    def shades(self):
        return dict(self.run("return plot.shades.map(({name, spans}) => [name, spans])"))

    def ticks(self, axis="x"):
        script = """return [...plot.element.querySelectorAll(`.dygraph-axis-label-${arguments[0]}`)]
                      .map((label) => label.textContent)"""
        return self.run(script, axis)

    def titles(self):
        return self.page.text(self.card + " .x-title"), self.page.text(self.card + " .y-title")

    def has_ink(self, colour, places):
        """For each position and value, whether the canvas has that colour there."""
        script = """
            const context = plot.element.querySelector("canvas").getContext("2d");
            const wanted = [1, 3, 5].map((i) => parseInt(arguments[0].substr(i, 2), 16));
            return arguments[1].map(([x, y]) => {
              const [left, top] = plot.chart.toDomCoords(x, y).map(Math.floor);
              const { data } = context.getImageData(left - 1, top - 1, 3, 3);
              return data.some((alpha, i) => i % 4 === 3 && alpha > 120 &&
                wanted.every((part, c) => Math.abs(data[i - 3 + c] - part) < 25));
            })"""
        return self.run(script, colour, [[float(x), float(y)] for x, y in places])

    def place_of(self, position):
        """In the window."""
        self.page.find(self.area)
        script = """const { left, top } = plot.element.getBoundingClientRect();
                    return [left + plot.chart.toDomXCoord(arguments[0]), top + 80]"""
        return self.run(script, position)

    def read(self, position):
        """What it says under the mouse there."""
        x, y = map(round, self.place_of(position))
        actions = ActionBuilder(self.page.driver, duration=0)
        # The mouse may be there already, from an earlier page.
        actions.pointer_action.move_to_location(x, y + 5).move_to_location(x, y)
        actions.perform()
        is_there = "return Math.abs(plot.position - plot.positionAt(arguments[0])) < 1e-6"
        wait_for(lambda: self.run(is_there, x))
        return self.page.text(self.area + " .readout")
