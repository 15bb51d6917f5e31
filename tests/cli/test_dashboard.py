import contextlib
import http.client
import json
import socket
import urllib.parse

import pytest

from ..support.browser import chromium
from ..support.program import PROGRAM, graph, started, wait_for

NAME = "<b>guess<b>"


@contextlib.contextmanager
def dashboard():
    path = graph(
        "tone: {type: signal, amplitude: 0.3}",
        "hiss: {type: signal, shape: noise, amplitude: 0.01}",
        "x: {type: add, in: [tone, hiss]}",
        f"{NAME}: {{type: nlms, in: x}}",
        f"score: {{type: metrics, target: x, prediction: {NAME}}}",
    )
    with started(PROGRAM, "run", path, "--serve", "--threads", 2) as process:
        yield process.stderr.readline().decode().split()[-1]
        process.terminate()
        assert process.wait(10) == 0, process.stderr.read()


def request(address, path, body=None, query=None, **headers):
    url = urllib.parse.urlsplit(address)
    with contextlib.closing(
        http.client.HTTPConnection(url.hostname, url.port, timeout=20)
    ) as connection:
        connection.request(
            "POST" if body else "GET",
            f"{path}?{url.query if query is None else query}",
            body,
            headers,
        )
        response = connection.getresponse()
        return response.status, response.read()


def test_only_its_own_page_with_the_token_is_answered():
    with dashboard() as address:
        assert address.startswith("http://127.0.0.1:")
        for path, body in (
            ("/", None),
            ("/state", None),
            ("/control", '{"node": "", "reset": true}'),
        ):
            assert request(address, path, body)[0] == 200
            assert request(address, path, body, query="")[0] == 403
            assert request(address, path, body, query="token=" + "0" * 32)[0] == 403
            assert request(address, path, body, Origin="http://example.org")[0] == 403
            assert request(address, path, body, Origin="null")[0] == 403
            assert request(address, path, body, Host="example.org")[0] == 403


def test_bad_control_messages_are_explained():
    with dashboard() as address:
        for message, cause in (
            ("[[[", "send {"),
            (json.dumps({"node": NAME, "parameter": "order", "value": 3}), "change live"),
            (json.dumps({"node": NAME, "parameter": "step", "value": -1}), "out of range"),
        ):
            status, reply = request(address, "/control", message)
            assert status == 400 and cause in json.loads(reply)["error"]


def test_stalled_browser_holds_nothing_up():
    with dashboard() as address:
        url = urllib.parse.urlsplit(address)
        with socket.create_connection((url.hostname, url.port)) as stalled:
            stalled.sendall(f"GET /?{url.query} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            wait_for(lambda: json.loads(request(address, "/state")[1])["frames"] > 8000)


@pytest.mark.unsanitized
def test_plots_move_and_controls_have_an_effect():
    with dashboard() as address, chromium() as browser:

        def recent_gain():
            return browser.execute_script("return past.at(-1)?.gains.get('score') ?? 0")

        def waveform():
            return browser.execute_script(
                "return document.querySelector('#waveform canvas').toDataURL()"
            )

        browser.get(address)
        wait_for(lambda: recent_gain() > 15)
        first = waveform()
        wait_for(lambda: waveform() != first)
        assert NAME in browser.find_element("id", "costs").text

        browser.find_element("name", "freeze").click()
        wait_for(
            lambda: browser.execute_script("return drawn.get('controls').includes('\"true\"')")
        )
        browser.find_element("id", "reset").click()
        wait_for(lambda: recent_gain() < 1)
