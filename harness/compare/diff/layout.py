"""The bytes of a tree that are not its content: spacing, and where the fields stand among the items."""

from __future__ import annotations

import re
from itertools import starmap, zip_longest
from operator import eq, itemgetter

from phasediff.compare.dumps.index import SHORT_SPAN, Dump
from phasediff.compare.dumps.node import DrawnDump, Node, written

_VALUE = b"_"
_ATOM = re.compile(rb'"[^"]*+"|[^\s"():][^\s"()]*+')  # a keyword keeps its colon
_JSON_ATOM = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[^\s",:\[\]{}]++')
_TOKEN = re.compile(
    rb'"(?:[^"\\]++|\\.)*+"|[^\s"(),:\[\]{}]++|:(?:[A-Za-z_]\w*+(?<!null)(?<!true)(?<!false))?|\S'
)
_JSON_KEY = re.compile(rb'("(?:[^"\\]++|\\.)*+")(\s*:)?')


def layout_change(left: Node, right: Node) -> bytes | None:
    """The candidate's layout of this one level, unless it follows the reference's."""
    ours, theirs = _skeleton(left), _skeleton(right)
    if ours == theirs:
        return None
    if ours.count(_VALUE) == theirs.count(_VALUE):
        return theirs
    # A list that gained or lost something follows the other if each separator is always spelt one way.
    if isinstance(left.dump, DrawnDump):
        return None if {*theirs.split(_VALUE)} <= {*ours.split(_VALUE)} else theirs
    spellings = {*ours.split(_VALUE), *theirs.split(_VALUE)}
    return None if len({b"".join(each.split()) for each in spellings}) == len(spellings) else theirs


def same_but_for_spacing(left: Dump, right: Dump) -> bool:
    """Whether two dumps with brackets have the same atoms and lists, without reading either."""
    if isinstance(left, DrawnDump):
        return False
    pairs = zip_longest(*(map(itemgetter(0), _TOKEN.finditer(dump.data)) for dump in (left, right)))
    return all(starmap(eq, pairs))


def escaped_names(node: Node) -> list[bytes]:
    """The keys and the tag that JSON spells with escapes. The tree has them decoded."""
    dump = node.dump
    if not dump.is_json or (node.end - node.start <= SHORT_SPAN and b"\\" not in written(node)):
        return []
    level = b"".join(
        [dump.data[start:end] for start, end in dump.gaps(node.number, dump.children(node.number))]
    )
    strings = _JSON_KEY.findall(level) if b"\\" in level else []
    names = (
        [text for text, colon in strings if colon]
        if node.is_object
        else [text for text, _ in strings[: bool(node.kind)]]
    )
    return [name for name in names if b"\\" in name]


def _skeleton(node: Node) -> bytes:
    """One level of the dump, with `_` for each atom and each list in it."""
    dump = node.dump
    if isinstance(dump, DrawnDump):
        return dump.skeleton(node)
    text, atom = (dump.data, _JSON_ATOM) if dump.is_json else (dump.masked, _ATOM)
    gaps = (text[start:end] for start, end in dump.gaps(node.number, dump.children(node.number)))
    inside = _VALUE.join([gap if gap.isspace() else atom.sub(_VALUE, gap) for gap in gaps])
    return b"%c%b%c" % (text[node.start], inside, text[node.end - 1]) if node.number else b"<%b>" % inside
