"""The record from which an interrupted sweep resumes."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any, Iterable, Optional, Union

from . import _engine

_HEADER = '{"foreflow_sweep": 1}\n'
_LARGEST_HASHED = 1 << 20


def _stamp(path: str) -> str:
    """Changes whenever the file does. A graph's is a hash, and a long recording's its date."""
    try:
        status = os.stat(path)
        if status.st_size > _LARGEST_HASHED:
            return f"{status.st_size} {status.st_mtime_ns}"
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return ""


def stamps(paths: Iterable[str], read_at: int) -> Optional[dict[str, str]]:
    """The stamp of each file, or None if one has been changed since it was read."""
    found = {path: _stamp(path) for path in paths if os.path.isfile(path)}
    return None if any(os.stat(path).st_ctime_ns > read_at for path in found) else found


class Journal:
    """Results by key, kept in a file of JSON lines, or nowhere if `path` is None."""

    def __init__(self, path: Union[str, "os.PathLike[str]", None]) -> None:
        self._results: dict[str, Any] = {}
        self._stamps: dict[str, str] = {}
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
        self._results.update(json.loads(line) for line in whole.splitlines()[1:])

    def find(self, key: str) -> Any:
        """The result, unless a file that it was made from has changed."""
        if key not in self._results:
            return None
        result, read = self._results[key]
        for path in read.keys() - self._stamps.keys():
            self._stamps[path] = _stamp(path)
        return result if read.items() <= self._stamps.items() else None

    def add(self, key: str, result: Any, read: dict[str, str]) -> None:
        if self._path is not None:
            with self._path.open("a") as file:
                file.write(json.dumps([key, [result, read]]) + "\n")
