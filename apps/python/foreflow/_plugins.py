"""Node types from shared objects."""

import os

from . import _engine

plugins: list[str] = []


def load_plugin(path: "str | os.PathLike[str]") -> None:
    """Adds the node types in a shared object."""
    _engine.load_plugin(os.fspath(path))
    plugins.append(os.path.abspath(path))
