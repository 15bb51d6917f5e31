"""The equations of docs/algorithms.md with `scaling: none`, in NumPy and without the engine.

Each function is named for its node and takes that node's parameters. Run as a module, this writes
the expected outputs in tests/fixtures/vectors from their graphs.
"""

import itertools
from functools import partial
from pathlib import Path

import numpy as np
import yaml

VECTORS = Path(__file__).resolve().parents[1] / "fixtures/vectors"


def window(x, newest, length):
    """x(newest), x(newest - 1), ..., each with all its channels."""
    zero = np.zeros(np.shape(x)[1:])
    return np.ravel([x[n] if n >= 0 else zero for n in range(newest, newest - length, -1)])


def make_trainer(size, trainer, step=0, forgetting=1, regularization=0):
    """A function from the errors e, gradients h and weights c of a frame to the weights' change."""
    matrix = regularization * np.eye(size)

    def change(e, h, c=1):
        nonlocal matrix
        e, h, c = np.atleast_1d(e), np.atleast_2d(h), np.atleast_1d(c)
        g = (c * e) @ h
        if trainer == "gauss_newton":
            matrix = forgetting * matrix + h.T * c @ h
            return np.linalg.solve(matrix, g)
        return step * g / (1 if trainer == "sg" else regularization + c @ (h**2).sum(1))

    return change


def linear(x, order, target=None, **training):
    w = np.zeros(order * np.size(x[0]))
    change, y = make_trainer(w.size, **training), []
    for n, truth in enumerate(x if target is None else target):
        u = window(x, n - 1 if target is None else n, order)
        y.append(w @ u)
        w = w + change(truth - y[-1], u)
    return np.array(y)


def prnn_frames(x, w, modules=1, emphasis=1, activation="tanh", slope=1, lag=0, upstream=None):
    """Yields each frame's prediction and what it hands to the trainer. `w` may change meanwhile."""
    neurons, order = len(w), w.shape[1] - 1 - len(w)
    y, dy = np.zeros((modules, neurons)), np.zeros((modules, neurons, w.size))
    for n in range(len(x)):
        for i in reversed(range(modules)):
            r, dr = y[i].copy(), dy[i].copy()
            if i + 1 < modules:
                r[0], dr[0] = y[i + 1, 0], dy[i + 1, 0]
            elif upstream is not None:
                r[0], dr[0] = upstream[n], 0
            u = np.r_[window(x, n - lag - i - 1, order), 1, r]
            v = slope * w @ u
            y[i] = np.tanh(v) if activation == "tanh" else 1 / (1 + np.exp(-v))
            derivative = 1 - y[i] ** 2 if activation == "tanh" else y[i] * (1 - y[i])
            direct = np.kron(np.eye(neurons), u)
            dy[i] = slope * derivative[:, None] * (w[:, -neurons:] @ dr + direct)
        errors = window(x, n - lag, modules) - y[:, 0]
        yield y[0, 0], (errors, dy[:, 0], emphasis ** np.arange(modules))


def prnn(x, neurons, order, weights, trainer, step=0, forgetting=1, regularization=0, **network):
    w = np.array(weights).reshape(neurons, order + 1 + neurons)
    change, y = make_trainer(w.size, trainer, step, forgetting, regularization), []
    for prediction, terms in prnn_frames(x, w, **network):
        y.append(prediction)
        w += change(*terms).reshape(w.shape)
    return np.array(y)


def fenn(frames):
    def terms(x):
        pairs = list(itertools.permutations(x, 2))
        waves = [wave(k * a) for a in x for k in (1, 2, 3) for wave in (np.sin, np.cos)]
        mixed = [a * wave(b) for a, b in pairs for wave in (np.sin, np.cos)]
        return [1, *x, *waves, *mixed, *(a * b for a, b in itertools.combinations(x, 2))]

    return np.array([terms(x) for x in frames])


def iir_combiner(features, target, feedback, **training):
    theta = np.zeros(feedback + features.shape[1])
    change, y, h = make_trainer(theta.size, **training), [], []
    for n, truth in enumerate(target):
        regressors = np.r_[window(y, n - 1, feedback), features[n]]
        y.append(theta @ regressors)
        h.insert(0, regressors + sum(a * past for a, past in zip(theta[:feedback], h)))
        theta = theta + change(truth - y[-1], h[0])
    return np.array(y)


NODES = {
    "add": sum,
    "gain": lambda x, factor, offset=0: factor * x + offset,
    "delay": lambda x, samples: np.r_[np.zeros(samples), x][: len(x)],
    "delay_line": lambda x, taps: np.array([window(x, n - 1, taps) for n in range(len(x))]),
    "lms": partial(linear, trainer="sg"),
    "nlms": partial(linear, trainer="nsg"),
    "rls": partial(linear, trainer="gauss_newton"),
    "prnn": prnn,
    "prnn_module": prnn,
    "fenn": fenn,
    "iir_combiner": iir_combiner,
}


def expected_output(graph):
    """Of the node `y` of a graph in VECTORS."""
    nodes = yaml.safe_load(graph.read_text())["nodes"]
    x = np.loadtxt(VECTORS / nodes.pop("x")["path"], skiprows=1)
    del nodes["out"]
    streams = {"x": x, **{name: np.zeros(len(x)) for name in nodes}}

    def read(names):
        return [*map(read, names)] if isinstance(names, list) else streams[names]

    # Round a loop, each pass gets one more frame right.
    while True:
        before = dict(streams)
        for name, node in nodes.items():
            given = {
                key: read(value) if key in ("in", "target", "upstream") else value
                for key, value in node.items()
                if key != "scaling"
            }
            streams[name] = NODES[given.pop("type")](given.pop("in"), **given)
        if all(np.array_equal(streams[name], before[name]) for name in nodes):
            return streams["y"]


if __name__ == "__main__":
    for graph in VECTORS.glob("*.yaml"):
        path = graph.with_suffix(".expected.csv")
        np.savetxt(path, expected_output(graph), "%.17g", header="y", comments="")
