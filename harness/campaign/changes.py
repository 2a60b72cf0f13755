"""Finds the branches of a compiler that lie on the lines changed since a git revision."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from phasediff.errors import PhasediffError
from phasediff.probe.model import Place, bits
from phasediff.system.git import commit_of, git

_HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_PLAIN_DIFF = ("--literal-pathspecs", "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames")
_NEARBY = (0, -1, 1, -2, 2, -3, 3)  # lines


def changed_branches(files: Mapping[str, Path], places: Sequence[Place], revision: str) -> int:
    """Edits that are not committed count. An edited line that has no branch stands for the nearest."""
    by_line: dict[tuple[str, int], list[int]] = {}
    for branch, place in enumerate(places):
        by_line.setdefault(place[:2], []).append(branch)
    found: list[int] = []
    for name, lines in _changed_lines(files, revision).items():
        for line in lines:
            near = (by_line.get((name, line + step)) for step in _NEARBY)
            found += next(filter(None, near), [])
    return bits(found)


def _changed_lines(files: Mapping[str, Path], revision: str) -> dict[str, Sequence[int]]:
    folder = next(iter(files.values())).parent
    if not (top := git(folder, "rev-parse", "--show-toplevel", may_fail=True)):
        raise PhasediffError(f"{folder} is not in a git repository")
    if not (commit := commit_of(Path(top), revision)):
        raise PhasediffError(f"{top} has no commit {revision!r}")
    listed = git(Path(top), *_PLAIN_DIFF, "--name-only", "-z", commit, "--")
    edited = {Path(top, name).resolve() for name in listed.split("\0")}
    listed = git(Path(top), "ls-files", "--others", "--exclude-standard", "-z")
    new = {Path(top, name).resolve() for name in listed.split("\0")}
    changed: dict[str, Sequence[int]] = {}
    for name, path in files.items():
        if path in new:
            changed[name] = range(1, path.read_bytes().count(b"\n") + 2)
        elif path in edited:
            options = ("--unified=0", "--inter-hunk-context=0", "--ignore-cr-at-eol")
            hunks = _HUNK.findall(git(Path(top), *_PLAIN_DIFF, *options, commit, "--", str(path)))
            # Where lines were only deleted, the one before stands for them.
            changed[name] = [
                int(first) + step for first, count in hunks for step in range(int(count or 1) or 1)
            ]
    return changed
