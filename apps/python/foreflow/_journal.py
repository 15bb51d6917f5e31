"""The record from which an interrupted sweep resumes."""

import json
import os
from pathlib import Path
from typing import Any, Optional, Union

from . import _engine

_HEADER = '{"foreflow_sweep": 1}\n'


class Journal:
    """Results by key, kept in a file of JSON lines, or nowhere if `path` is None."""

    def __init__(self, path: Union[str, "os.PathLike[str]", None]) -> None:
        self.results: dict[str, Any] = {}
        self._path: Optional[Path] = None if path is None else Path(path)
        if self._path is None:
            return
        if not self._path.exists() or self._path.stat().st_size == 0:
            self._path.write_text(_HEADER)
        text = self._path.read_text(encoding="ascii", errors="replace")
        if not text.startswith(_HEADER):
            raise _engine.Refusal(f"{path}: this is not the checkpoint of a sweep; name a new file")
        whole = text[: text.rindex("\n") + 1]  # A kill may have cut the last line short.
        os.truncate(self._path, len(whole))
        self.results.update(json.loads(line) for line in whole.splitlines()[1:])

    def add(self, key: str, result: Any) -> None:
        if self._path is not None:
            with self._path.open("a") as file:
                file.write(json.dumps([key, result]) + "\n")
