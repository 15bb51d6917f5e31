"""A state file carries graphs, and they have no rights."""

import os
import struct
import zlib
from pathlib import Path

import pytest

from ..support.program import foreflow, free_port, refusal

WORDS = "predict", "in.csv", "--with", "previous"
HONEST = """inputs: [in]
outputs: {out: last}
nodes:
  last: {type: delay, in: in}
"""


def forged(yaml):
    """A state of `previous`, with other text in place of that graph's."""
    Path("in.csv").write_text("1\n2\n")
    foreflow(*WORDS, "--save-state", "state")
    text = foreflow("nodes", "previous").stdout
    old, new = (struct.pack("<Q", len(part)) + part for part in (text, yaml.encode()))
    body = Path("state").read_bytes()[:-8].replace(old, new)
    Path("state").write_bytes(body + struct.pack("<Q", zlib.crc32(body)))
    return "state"


@pytest.mark.parametrize(
    "yaml",
    [
        HONEST + "  evil: {type: csv_out, in: in, path: victim}",
        HONEST + "  evil: {type: raw_out, in: in, path: '-'}",
        HONEST + "  evil: {type: csv_in, path: in.csv}",
        HONEST + "  evil: {type: tcp_out, in: in, mode: connect, port: PORT}",
        HONEST + "  evil: {type: signal}",
        HONEST + "  evil: {type: FOLDER/writer.yaml, in: in}",
        HONEST + "  evil: {type: cern, in: in, past.type: FOLDER/writer.yaml}",
        "params: {kind: csv_out}\n" + HONEST + "  evil: {type: $kind, in: in, path: victim}",
        "by_rate: [{type: FOLDER/writer.yaml}]",
    ],
    ids=range(9),
)
def test_graph_in_a_state_cannot_read_or_write(yaml):
    Path("victim").write_text("precious")
    Path("writer.yaml").write_text(HONEST + "  evil: {type: csv_out, in: in, path: victim}")
    state = forged(yaml.replace("FOLDER", os.getcwd()).replace("PORT", str(free_port())))
    assert "inside a data file" in refusal(*WORDS, "--load-state", state)
    assert Path("victim").read_text() == "precious"


def test_graph_in_a_state_may_keep_score():
    state = forged(HONEST + "  score: {type: metrics, target: in, prediction: last}")
    assert "predictor/score" in foreflow(*WORDS, "--load-state", state).stderr
