"""Finds a tree-sitter grammar by the name of its package."""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language


@cache
def packaged_grammar(name: str) -> Language:
    """Such as `tree-sitter-c`, or `tree-sitter-typescript:tsx` for one of several. Raises ValueError."""
    from tree_sitter import Language, Parser

    if not (parts := re.fullmatch(r"(?:tree[-_]sitter[-_])?([\w-]+)(?::(\w+))?", name)):
        raise ValueError(f"must name a package, such as 'tree-sitter-c', not {name!r}")
    short = parts[1].replace("-", "_")
    try:
        package = import_module(f"tree_sitter_{short}")
    except ImportError as error:
        raise ValueError(f"{error}: run `pip install tree-sitter-{parts[1]}`") from None
    offered = {
        function.removeprefix("language").lstrip("_") or short: getattr(package, function)
        for function in dir(package)
        if function.startswith("language")
    }
    if (wanted := parts[2] or short) not in offered:
        raise ValueError(f"tree-sitter-{parts[1]} has no grammar {wanted!r}; it has: {', '.join(offered)}")
    grammar = Language(offered[wanted]())
    Parser(grammar)  # refuses one that was built for another version of tree-sitter
    return grammar
