"""Finds the keys of a configuration that match nothing in a pair of dumps, as a misspelt one does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from phasediff.config.settings import Config, Phase

if TYPE_CHECKING:
    from phasediff.compare.dumps.node import Node

_MOST_READ = 3_000


def idle_names(config: Config, phase: Phase, dumps: Sequence[bytes]) -> Iterator[str]:
    """Those that a search of the bytes can settle, so that dumps which agree need not be read."""
    for rule in phase.normalise if phase.format in ("sexpr", "json") else ():
        if rule.field and not _mention(dumps, rule.field):
            yield f"normalise.field = {rule.field!r}"
    named = {name for names in (config.dialect.fields or {}).values() for name in names}
    for key, names in config.dialect.names().items():
        for name in names:
            if name not in named and not _mention(dumps, max(re.split(r"[*?]|\[.*\]", name), key=len)):
                yield f"dialect.{key} = {name!r}"


def idle_comparisons(phase: Phase, trees: Sequence[Node]) -> Iterator[str]:
    for key in ("ignore", "unordered"):
        for name in getattr(phase.comparison, key):
            if name != "." and not any(_matches(root, name, is_kind=key == "unordered") for root in trees):
                yield f"{key} = {name!r}"


def _mention(dumps: Sequence[bytes], word: str) -> bool:
    return any(word.encode() in dump for dump in dumps)


def _matches(root: Node, name: str, *, is_kind: bool) -> bool:
    """Reads only the nodes near which the name is written. Past a limit, it is given the doubt."""
    dump = root.dump
    kind, _, field = name.rpartition(".")
    if not kind and any(field in names for names in dump.dialect.fields.values()):
        return True  # idle_names speaks for its kinds
    read = 0
    first = range(1, min(len(dump.starts), 30))  # some fields have a name that the dump does not write
    written = re.finditer(re.escape((kind or field).encode()), dump.data)
    for number in (*first, *(dump.innermost(found.start()) for found in islice(written, _MOST_READ))):
        node, read = type(root)(dump, number), read + 1
        # In an indented tree a field is a line of its own, which has no kind.
        line = dump.data[node.start : node.start + len(name) + 1]
        if line == b"%b:" % name.encode() or name in node.fields or (is_kind and node.kind == name):
            return True
        if node.kind == kind and field in node.fields:
            return True
    return read >= _MOST_READ
