"""Turns the bytes of a dump into a tree."""

from __future__ import annotations

import json
import re
from codecs import BOM_UTF8

from phasediff.compare.dumps.calls import CallDump, nests_calls, starts_with_a_call
from phasediff.compare.dumps.indented import IndentedDump, is_indented
from phasediff.compare.dumps.index import Dump, UnreadableError, refuse_oversized
from phasediff.compare.dumps.node import Node
from phasediff.config.dialect import Dialect

TREE_FORMATS = ("sexpr", "json", "tree")

# Parentheses are only ever inside JSON's strings, where masking them does no harm.
_JSON_AS_LISTS = bytes.maketrans(b"{[]},:()", b"(())  __")
_VISIBLE = re.compile(rb"[^ \t\r\n]")
_TAGGED_ARRAY = re.compile(rb'(?:\A|[\[,])\s*\[\s*(?:"@?[A-Za-z_\\][^" ]*"|:@?\w+|\[\d+, ?\d+\])\s*,')
_SAMPLE = 16_384
_MOST_DECODED = 300  # lists at once
_NOT_JSON = "it is not valid JSON"


def draws_a_tree(text: bytes) -> bool:
    """Whether the start of a plain text is clearly that of a tree."""
    sample = text[:_SAMPLE].removeprefix(BOM_UTF8)
    return nests_calls(sample) if starts_with_a_call(sample) else is_indented(sample)


def read_tree(data: bytes, format: str, dialect: Dialect, *, to_judge: bool = False) -> Node:
    """The dump's one top-level form or, if it has several, a list of them.

    Raises UnreadableError for what is not a tree, and PhasediffError past the limits.
    A tree that is `to_judge` by, and not only to explain, must be beyond doubt.
    """
    refuse_oversized(data)
    text = b"   " + data.removeprefix(BOM_UTF8) if data.startswith(BOM_UTF8) else data
    if format == "json":
        dump = Dump(data, Dialect().mask_escapes(text).translate(_JSON_AS_LISTS), dialect, is_json=True)
        _check_json(dump, text)
    elif format == "tree":
        dump = (CallDump if starts_with_a_call(text[:_SAMPLE]) else IndentedDump)(data, text, dialect)
        if to_judge and isinstance(dump, IndentedDump):
            dump.refuse_open_strings()
    else:
        dump = Dump(data, dialect.mask_escapes(text), dialect)
    dump.is_tagged = _is_tagged(text[:_SAMPLE], dialect) if dialect.tagged is None else dialect.tagged
    return Node(dump, 1 if dump.has_one_form else 0)


def _is_tagged(sample: bytes, dialect: Dialect) -> bool:
    """Where objects have kinds, an array that starts with a word is only a list of words."""
    has_kinds = any(b'"%b":' % key.encode() in sample for key in dialect.kind_fields)
    return not has_kinds and bool(_TAGGED_ARRAY.search(sample))


def comparable_roots(reference: Node, candidate: Node) -> tuple[Node, Node]:
    """If either dump has several top-level forms, both are lists of forms."""
    candidate.dump.is_tagged = reference.dump.is_tagged
    if reference.number == candidate.number:
        return reference, candidate
    return Node(reference.dump, 0), Node(candidate.dump, 0)


def _check_json(dump: Dump, text: bytes) -> None:
    """A large list is decoded with its inner lists emptied, so that neither size nor depth is too much."""
    decode = json.JSONDecoder(
        object_pairs_hook=bool, parse_int=bool, parse_float=bool, strict=False
    ).raw_decode
    documents = dump.children(0)
    for start, end in dump.gaps(0, documents):
        if stray := _VISIBLE.search(text, start, end):
            raise UnreadableError(_NOT_JSON, stray.start())
    pending = documents[::-1]
    while pending:
        number = pending.pop()
        starts, ends = [dump.starts[number]], []
        if dump.following[number] - number > _MOST_DECODED:
            children = dump.children(number)
            pending += children[::-1]
            starts += [dump.ends[child] for child in children]
            ends += [dump.starts[child] for child in children]
        spans = list(map(slice, starts, [*ends, dump.ends[number]]))
        try:
            decode(b"[]".join([text[span] for span in spans]).decode("latin-1"))
        except json.JSONDecodeError as error:
            raise UnreadableError(_NOT_JSON, _offset_in(spans, error.pos)) from None


def _offset_in(spans: list[slice], position: int) -> int:
    for span in spans:
        if span.start + position < span.stop + len("[]"):
            break
        position -= span.stop - span.start + len("[]")
    return int(span.start + position)
