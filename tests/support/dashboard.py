"""A command with --serve, and requests to it."""

import contextlib
import http.client
import json
import urllib.parse

from .program import PROGRAM, graph, started

NAME = "<b>guess<b>"


def tone_graph(predictor="type: nlms", *more):
    """It has no end."""
    return graph(
        "tone: {type: signal, amplitude: 0.3}",
        "hiss: {type: signal, shape: noise, amplitude: 0.01}",
        "x: {type: add, in: [tone, hiss]}",
        f"{NAME}: {{{predictor}, in: x}}",
        f"score: {{type: metrics, target: x, prediction: {NAME}}}",
        *more,
    )


class Served:
    def __init__(self, process, address):
        self.process, self.address = process, address

    def request(self, path, body=None, query=None, **headers):
        url = urllib.parse.urlsplit(self.address)
        with contextlib.closing(
            http.client.HTTPConnection(url.hostname, url.port, timeout=20)
        ) as connection:
            target = f"{path}?{url.query if query is None else query}"
            connection.request("POST" if body else "GET", target, body, headers)
            response = connection.getresponse()
            return response.status, response.read()

    def state(self):
        return json.loads(self.request("/state")[1])

    def run(self):
        while "run" not in (state := self.state()):
            assert "ending" not in state["document"]["head"]
        return state["run"]

    def node(self, name):
        return next(node for node in self.run()["graph"]["nodes"] if node["name"] == name)

    def setting(self, node, name):
        return next(one for one in self.node(node)["settings"] if one["name"] == name)

    def control(self, **message):
        """Returns any refusal."""
        return json.loads(self.request("/control", json.dumps(message))[1]).get("error")


@contextlib.contextmanager
def served(*words, **options):
    with started(PROGRAM, *words, "--serve", **options) as process:
        yield Served(process, process.stderr.readline().decode().split()[-1])
