"""The bytes of a tree that are not its content: spacing, and where the fields stand among the items."""

from __future__ import annotations

import re

from phasediff.compare.dumps.node import Node

_VALUE = b"_"
_ATOM = re.compile(rb'"[^"]*+"|[^\s"():][^\s"()]*+')  # a keyword keeps its colon
_JSON_ATOM = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[^\s",:\[\]{}]++')


def layout_change(left: Node, right: Node) -> bytes | None:
    """The candidate's layout of this one level, unless it follows the reference's."""
    ours, theirs = _skeleton(left), _skeleton(right)
    if ours == theirs:
        return None
    if ours.count(_VALUE) == theirs.count(_VALUE):
        return theirs
    # A list that gained or lost something follows the other if each separator is always spelt one way.
    spellings = {*ours.split(_VALUE), *theirs.split(_VALUE)}
    return None if len({b"".join(each.split()) for each in spellings}) == len(spellings) else theirs


def _skeleton(node: Node) -> bytes:
    """One level of the dump, with `_` for each atom and each list in it."""
    dump = node.dump
    text, atom = (dump.data, _JSON_ATOM) if dump.is_json else (dump.masked, _ATOM)
    gaps = (text[start:end] for start, end in dump.gaps(node.number, dump.children(node.number)))
    inside = _VALUE.join([gap if gap.isspace() else atom.sub(_VALUE, gap) for gap in gaps])
    return b"%c%b%c" % (text[node.start], inside, text[node.end - 1]) if node.number else b"<%b>" % inside
