"""The vectors, and the engine at other sizes, against the equations written out in NumPy."""

import numpy as np
import pytest

import foreflow

from ..support import equations
from ..support.equations import make_trainer, prnn_frames, window

TRAINERS = [
    {"trainer": "sg", "step": 0.02},
    {"trainer": "nsg", "step": 0.3, "regularization": 0.1},
    {"trainer": "gauss_newton", "forgetting": 0.995, "regularization": 2.0},
]


def signal(frames=150, seed=0):
    return 0.5 * np.sin(np.arange(frames) / 2) + 0.1 * np.random.default_rng(seed).normal(
        size=frames
    )


@pytest.mark.parametrize("graph", sorted(equations.VECTORS.glob("*.yaml")), ids=lambda p: p.stem)
def test_the_equations_reproduce_the_vectors(graph):
    stored = np.loadtxt(graph.with_suffix(".expected.csv"), skiprows=1)
    np.testing.assert_allclose(equations.expected_output(graph), stored, atol=1e-10, rtol=0)


@pytest.mark.parametrize("training", TRAINERS, ids=lambda training: training["trainer"])
@pytest.mark.parametrize(
    "modules, neurons, order", [(1, 1, 1), (3, 2, 12), (2, 5, 3), (4, 3, 9), (2, 11, 2)]
)
def test_prnn(modules, neurons, order, training):
    x = signal()
    w = np.random.default_rng(1).uniform(-0.2, 0.2, (neurons, order + 1 + neurons))
    given = dict(modules=modules, neurons=neurons, order=order, weights=w, emphasis=1.2, slope=0.8)
    found = foreflow.predict(x, "prnn", scaling="none", **given, **training)
    np.testing.assert_allclose(found, equations.prnn(x, **given, **training), atol=1e-9, rtol=0)


def test_pretraining():
    x, w = signal(), np.random.default_rng(1).uniform(-0.2, 0.2, (2, 7))
    found = foreflow.predict(
        x,
        "prnn",
        modules=3,
        order=4,
        weights=w,
        emphasis=0.9,
        scaling="none",
        pretrain_samples=40,
        pretrain_epochs=5,
        **TRAINERS[0],
    )
    change, expected = make_trainer(w.size, **TRAINERS[0]), []
    for n, (prediction, terms) in enumerate(prnn_frames(x, w, 3, 0.9)):
        expected.append(prediction)
        w += change(*terms).reshape(w.shape)
        for _ in range(5 if n == 39 else 0):
            w += 0.01 * sum(change(*past) for _, past in prnn_frames(x[:40], w, 3, 0.9)).reshape(
                w.shape
            )
    np.testing.assert_allclose(found, expected, atol=1e-9, rtol=0)


def subgraph(**node):
    return foreflow.Graph(
        {
            "inputs": ["x", "d"],
            "outputs": {"out": "y"},
            "nodes": {"y": {"in": "x", "target": "d", "scaling": "none", **node}},
        },
        channels=[3, 4],
    )


@pytest.mark.parametrize("training", TRAINERS, ids=lambda training: training["trainer"])
def test_mimo_combiner(training):
    x, d = np.random.default_rng(2).normal(0, 0.3, (150, 3)), np.stack(
        [signal(seed=s) / 4 for s in range(4)], 1
    )
    orders = [0, 1, 2, 3]
    found = subgraph(type="iir_combiner", feedback=orders, **training).process(x[:30], d[:30])
    for column, order in enumerate(orders):
        y = equations.iir_combiner(x, d[:30, column], order, **training)
        np.testing.assert_allclose(found[:, column], y, atol=1e-9, rtol=0)


@pytest.mark.parametrize("order", [1, 4, 11, 50])
@pytest.mark.parametrize("name, training", list(zip(("lms", "nlms", "rls"), TRAINERS)))
def test_linear_filters_with_several_inputs_and_targets(name, training, order):
    x, d = np.random.default_rng(3).normal(0, 0.3, (2, 120, 4))
    settings = {key: value for key, value in training.items() if key != "trainer"}
    found = subgraph(type=name, order=order, **settings).process(x[:, :3], d)
    expected = equations.linear(x[:, :3], order, d[:, 3], **training)
    np.testing.assert_allclose(found[:, 3], expected, atol=1e-9, rtol=0)


def test_affine_projection_and_leakage():
    x, w, expected = signal(), np.zeros(5), []
    for n in range(len(x)):
        rows = np.array([window(x, n - 1 - k, 5) for k in range(3)])
        expected.append(w @ rows[0])
        w = 0.99 * w + 0.4 * rows.T @ np.linalg.solve(
            rows @ rows.T + 0.01 * np.eye(3), window(x, n, 3) - rows @ w
        )
    found = foreflow.predict(
        x,
        "apa",
        order=5,
        projections=3,
        step=0.4,
        regularization=0.01,
        leakage=0.01,
        scaling="none",
    )
    np.testing.assert_allclose(found, expected, atol=1e-9, rtol=0)


def test_gngd():
    x, w, epsilon, last_error, expected = signal(), np.zeros(5), 1.0, 0, []
    for n in range(len(x)):
        u, last = window(x, n - 1, 5), window(x, n - 2, 5)
        expected.append(w @ u)
        error = x[n] - expected[-1]
        epsilon -= 0.2 * 0.8 * error * last_error * (u @ last) / (last @ last + epsilon) ** 2
        w, last_error = w + 0.8 * error * u / (u @ u + epsilon), error
    found = foreflow.predict(
        x, "gngd", order=5, step=0.8, regularization=1, adaptation=0.2, scaling="none"
    )
    np.testing.assert_allclose(found, expected, atol=1e-9, rtol=0)
