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


def margins(root: Node) -> tuple[bytes, bytes]:
    return root.dump.data[: root.start], root.dump.data[root.end :]


def _skeleton(node: Node) -> bytes:
    """One level of the dump, with `_` for each atom and each list in it."""
    dump = node.dump
    text, atom = (dump.data, _JSON_ATOM) if dump.is_json else (dump.masked, _ATOM)
    skeleton = bytearray(b"" if node.number else b"<")
    position = node.start
    for child in dump.children(node.number):
        between = text[position : dump.starts[child]]
        skeleton += between if between.isspace() else atom.sub(_VALUE, between)
        skeleton += _VALUE
        position = dump.ends[child]
    return bytes(skeleton) + atom.sub(_VALUE, text[position : node.end]) + (b"" if node.number else b">")
