"""Fails if an include points the wrong way. docs/architecture.md has the layers."""

import re
import sys
from pathlib import Path

# What each part may include besides itself, and besides what those parts may.
BELOW: dict[str, list[str]] = {
    "framework/base": [],
    "framework/threads": ["framework/base"],
    "framework/node": ["framework/threads"],
    "framework/simd": ["framework/node"],
    "framework/learn": ["framework/simd"],
    "framework/io": ["framework/node"],
    "framework/io/table": ["framework/io"],
    "framework/io/sound": ["framework/io"],
    "framework/io/device": ["framework/io/sound"],
    "framework/graph": ["framework/io"],
    "framework/runtime": ["framework/graph"],
    "framework/lossless": ["framework/runtime", "framework/io/sound"],
    "include": ["framework/lossless"],
    "nodes": ["framework/learn", "framework/io/table"],
    "nodes/sources": ["nodes", "framework/io/device"],
    "nodes/sinks": ["nodes", "framework/io/device"],
    "apps/jobs": [
        "framework/lossless",
        "framework/learn",
        "framework/io/table",
        "framework/io/device",
    ],
    "apps/web": ["apps/jobs"],
    "apps/cli": ["apps/web"],
    "apps/python": ["apps/jobs"],
}


def part_of(path: Path) -> str:
    """A folder of nodes/ is a part of its own, and with no entry it has that of nodes/."""
    folders = [folder.as_posix() for folder in path.parents]
    if path.parts[0] == "nodes":
        return "/".join(path.parent.parts[:2])
    return next((folder for folder in folders if folder in BELOW), folders[0])


def allowed(part: str) -> set[str]:
    below = BELOW.get(part, ["nodes"] if part.startswith("nodes/") else [])
    return {part}.union(*map(allowed, below))


def main() -> int:
    wrong = 0
    for top in ("framework", "nodes", "apps", "include"):
        for path in sorted(Path(top).rglob("*.[ch]*")):
            text = path.read_text() if path.suffix in (".cpp", ".hpp", ".h") else ""
            for included in re.findall(r'^#include "(.+/.+)"', text, re.MULTILINE):
                if part_of(Path(included)) not in allowed(part_of(path)):
                    print(f"{path}: {part_of(path)} may not include {included}", file=sys.stderr)
                    wrong += 1
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
