"""python3 -m benchmarks [PART...] prints the tables of docs/speed.md."""

import importlib
import sys
import tempfile
from pathlib import Path

from .rig import Rig

PARTS = "peers sizes threads nodes stages sets interfaces live series echo compression".split()

with tempfile.TemporaryDirectory() as folder:
    for part in sys.argv[1:] or PARTS:
        importlib.import_module(f"benchmarks.{part}").main(Rig(Path(folder)))
