"""Turns the bytes of an S-expression or JSON dump into a tree."""

from __future__ import annotations

import json
import re
from codecs import BOM_UTF8

from phasediff.compare.dumps.index import Dump, UnreadableError, refuse_oversized
from phasediff.compare.dumps.node import Node
from phasediff.config.dialect import Dialect

TREE_FORMATS = ("sexpr", "json")

# Parentheses are only ever inside JSON's strings, where masking them does no harm.
_JSON_AS_LISTS = bytes.maketrans(b"{[]},:()", b"(())  __")
_VISIBLE = re.compile(r"[^ \t\r\n]")


def read_tree(data: bytes, format: str, dialect: Dialect) -> Node:
    """The dump's one top-level form or, if it has several, a list of them.

    Raises UnreadableError for what is not a tree, and PhasediffError past the limits.
    """
    refuse_oversized(data)
    text = b"   " + data.removeprefix(BOM_UTF8) if data.startswith(BOM_UTF8) else data
    if format == "json":
        dump = Dump(data, Dialect().mask_escapes(text).translate(_JSON_AS_LISTS), dialect, is_json=True)
        _check_json(text)
    else:
        dump = Dump(data, dialect.mask_escapes(text), dialect)
    has_one_form = dump.following[1] == dump.following[0]
    return Node(dump, 1 if has_one_form else 0)


def comparable_roots(reference: Node, candidate: Node) -> tuple[Node, Node]:
    """If either dump has several top-level forms, both are lists of forms."""
    if reference.number == candidate.number:
        return reference, candidate
    return Node(reference.dump, 0), Node(candidate.dump, 0)


def _check_json(data: bytes) -> None:
    """Accepts one document or a series of them, and keeps none of their values."""
    decoder = json.JSONDecoder(object_pairs_hook=bool, parse_int=bool, parse_float=bool, strict=False)
    text = data.decode("latin-1")
    position = 0
    try:
        while document := _VISIBLE.search(text, position):
            _, position = decoder.raw_decode(text, document.start())
    except json.JSONDecodeError as error:
        raise UnreadableError("it is not valid JSON", error.pos) from None
    except RecursionError:
        # Too deep for the standard decoder. The index has matched its brackets and quotes.
        return
