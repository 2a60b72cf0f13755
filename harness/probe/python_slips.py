"""Finds the slips in a Python file, and writes a copy of it that marks what would make them matter.

A site has two marks: `site` for a false value or for merely being run, and `site + 1` for a true value.
"""

from __future__ import annotations

import ast
import codecs
import copy
import re
from itertools import accumulate
from typing import Any

_AGENT = "_phasediff"
_BOUNDS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_OPPOSITES = {ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In}
_HALVES = {"any": "all", "min": "max", "startswith": "endswith", "find": "rfind", "lstrip": "rstrip"}
_PAIRS = _HALVES | {second: first for first, second in _HALVES.items()}
_JUMPS = (ast.Return, ast.Raise, ast.Continue, ast.Break)
_QUESTION = re.compile(r"is\w*|has\w*|len|any|all|get|type|\w+swith")
_UNVISITED = ("annotation", "returns", "decorator_list", "type_params", "pattern")

Located = ast.expr | ast.stmt | ast.pattern


class Finder:
    def __init__(self, source: bytes, tree: ast.Module, errors: re.Pattern[str], marks: int) -> None:
        self.marks = marks
        self.slips: list[list[Any]] = []
        self._source, self._errors = source, errors
        self._line_starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
        self._line_starts[0] = len(codecs.BOM_UTF8) * source.startswith(codecs.BOM_UTF8)
        self._insertions: list[tuple[int, int, int, str]] = []
        self._name, self._function_line = "", 0
        self._guarded: ast.stmt | None = None
        self._whole_condition: ast.expr | None = None
        self._visit(tree)

    def instrumented(self) -> bytes:
        pieces, position = [], 0
        for offset, _, _, text in sorted(self._insertions):
            pieces += [self._source[position:offset], text.encode()]
            position = offset
        return b"".join([*pieces, self._source[position:]])

    def _visit(self, node: ast.AST, is_tested: bool = False) -> None:
        """`is_tested`: only the truth of its value is used."""
        match node:
            case ast.JoinedStr():  # before Python 3.12, what is inside has no true position
                pass
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._function(node)
            case ast.If() | ast.While() | ast.IfExp():
                site = self._condition(node.test)
                if isinstance(node, ast.If) and not node.orelse and self._leaves(node.body):
                    self._guarded = node.body[0]
                    marks = [site + 1] if _is_pure(node.test) else [site, site + 1]
                    self._slip(node, "dropped guard", "pass", site, marks)
                self._children(node, "test")
            case ast.comprehension():
                for test in node.ifs:
                    self._condition(test)
                self._children(node, "ifs")
            case ast.BoolOp():
                self._logical(node, is_tested)
            case ast.UnaryOp(op=ast.Not()):
                self._visit(node.operand, is_tested=True)
            case ast.Compare(ops=[_]):
                self._comparison(node)
            case ast.match_case(pattern=ast.MatchOr(patterns=choices) as pattern, guard=None):
                site = self._new_site()
                self._wrap(pattern, "", f" if {_AGENT}.seen({site},True)")
                for index in range(len(choices)):
                    text = " | ".join(map(ast.unparse, _without(choices, index)))
                    self._slip(pattern, "dropped alternative", f"({text})", site, [site])
                self._children(node)
            case ast.Constant(value=bool(value)):
                self._seen(node, "flipped boolean", str(not value))
            case ast.Constant(value=int(value)):
                self._seen(node, "number off by one", str(value + 1))
            case ast.List() | ast.Tuple() | ast.Set() if self._is_table(node):
                site = self._new_site()
                self._wrap(node, f"{_AGENT}.seen({site},", ")")
                self._drop_elements(node, site, [site] * len(node.elts))
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _PAIRS:
                site, end = self._new_site(), self._span(node.func)[1]
                self._wrap(node, f"{_AGENT}.seen({site},", ")")
                self._add(
                    node.func.end_lineno or 0,
                    "wrong one of a pair",
                    end - len(name),
                    end,
                    _PAIRS[name],
                    site,
                    [site],
                )
                self._children(node)
            case ast.stmt() if self._function_line and _is_update(node) and node is not self._guarded:
                site = self._new_site()
                self._wrap(node, f"{_AGENT}.seen({site}); ", "", spaced=False)
                self._slip(node, "dropped statement", "pass", site, [site])
                self._children(node)
            case _:
                self._children(node)

    def _children(self, node: ast.AST, *done: str) -> None:
        for name, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and name not in (*done, *_UNVISITED):
                    self._visit(child)

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        outer = self._name, self._function_line
        self._name = node.name
        self._visit(node.args)  # defaults are worked out where the function is defined
        self._function_line = self._function_line or min(part.lineno for part in (node, *node.decorator_list))
        self._children(node, "args")
        self._name, self._function_line = outer

    def _condition(self, node: ast.expr) -> int:
        site = self._truth(node)
        self._slip(node, "negated condition", ast.UnaryOp(ast.Not(), node), site, [site, site + 1])
        self._whole_condition = node
        self._visit(node, is_tested=True)
        return site

    def _logical(self, node: ast.BoolOp, is_tested: bool) -> None:
        is_and = isinstance(node.op, ast.And)
        sites = [self._truth(value) if is_tested else self._new_site() for value in node.values]
        for index, (value, site) in enumerate(zip(node.values, sites, strict=True)):
            if not is_tested:
                self._wrap(value, f"{_AGENT}.seen({site},(", "))")
            rest = _without(node.values, index)
            marks = [site + (not is_and)] if is_tested and _is_pure(value) else [site, site + 1]
            if not is_tested:
                marks = [sites[0]]
            self._slip(
                node, "half a condition", ast.BoolOp(node.op, rest) if rest[1:] else rest[0], sites[0], marks
            )
            self._visit(value, is_tested)
        swapped = ast.BoolOp(ast.Or() if is_and else ast.And(), node.values)
        self._slip(node, "and for or", swapped, sites[0], [sites[0], sites[0] + 1])

    def _comparison(self, node: ast.Compare) -> None:
        operator, right = type(node.ops[0]), node.comparators[0]
        if operator in _OPPOSITES and node is not self._whole_condition:
            self._seen(node, "wrong one of a pair", ast.Compare(node.left, [_OPPOSITES[operator]()], [right]))
        if operator in _BOUNDS:
            site = self._new_site()
            self._wrap(node.left, f"{_AGENT}.Watched({site},(", "))")
            self._slip(
                node, "boundary", ast.Compare(node.left, [_BOUNDS[operator]()], [right]), site, [site + 1]
            )
        if (
            operator in (ast.In, ast.NotIn)
            and isinstance(right, ast.List | ast.Tuple)
            and self._is_table(right)
        ):
            sites = [self._new_site() for _ in right.elts]
            self._wrap(right, f"{_AGENT}.Watched({sites[0]},", ")")
            self._drop_elements(right, sites[0], [site + 1 for site in sites])
            self._visit(node.left)
        else:
            self._children(node)

    def _is_table(self, node: ast.List | ast.Tuple | ast.Set) -> bool:
        start, end = self._span(node)
        is_enclosed = (
            self._source[start] in b"([{" and end > self._span(node.elts[-1])[1] if node.elts else False
        )
        return is_enclosed and len(node.elts) > 1 and all(map(_is_constant, node.elts))

    def _drop_elements(self, node: ast.List | ast.Tuple | ast.Set, site: int, marks: list[int]) -> None:
        for index, mark in enumerate(marks):
            shorter = copy.copy(node)
            shorter.elts = _without(node.elts, index)
            self._slip(node, "dropped element", shorter, site, [mark], node.elts[index].lineno)

    def _leaves(self, body: list[ast.stmt]) -> bool:
        return len(body) == 1 and (
            isinstance(body[0], _JUMPS) or bool(self._errors.match(ast.unparse(body[0])))
        )

    def _truth(self, node: ast.expr) -> int:
        site = self._new_site()
        self._wrap(node, f"{_AGENT}.truth({site},(", "))")
        return site

    def _seen(self, node: ast.expr, kind: str, new: str | ast.expr) -> None:
        site = self._new_site()
        self._wrap(node, f"{_AGENT}.seen({site},", ")")
        self._slip(node, kind, new, site, [site])

    def _new_site(self) -> int:
        self.marks += 2
        return self.marks - 2

    def _span(self, node: Located) -> tuple[int, int]:
        start = self._line_starts[node.lineno - 1] + node.col_offset
        return start, self._line_starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)

    def _wrap(self, node: Located, before: str, after: str, spaced: bool = True) -> None:
        """Outer nodes are wrapped first. At one offset, closings come before openings."""
        (start, end), order = self._span(node), len(self._insertions)
        is_joined = spaced and self._source[start - 1 : start].isalpha()
        self._insertions += [(start, 1, order, " " * is_joined + before), (end, 0, -order, after)]

    def _slip(
        self, node: Located, kind: str, new: str | ast.expr, site: int, marks: list[int], line: int = 0
    ) -> None:
        """Lines keep their numbers."""
        padding = "\n" * ((node.end_lineno or 0) - node.lineno)
        text = new if isinstance(new, str) else ast.unparse(new)
        is_bare = isinstance(node, ast.stmt) or (isinstance(new, str) and not padding)
        self._add(
            line or node.lineno,
            kind,
            *self._span(node),
            text + padding if is_bare else f"({text}{padding})",
            site,
            marks,
        )

    def _add(
        self, line: int, kind: str, start: int, end: int, text: str, site: int, marks: list[int]
    ) -> None:
        self.slips.append(
            [line, self._name, kind, start, end, text, site, marks, [self._function_line, 0, 0, ""]]
        )


def _without(items: list[Any], index: int) -> list[Any]:
    return [*items[:index], *items[index + 1 :]]


def _is_constant(node: ast.expr) -> bool:
    """A literal, or by its capital a class or a constant."""
    match node:
        case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name, ctx=ast.Load()):
            return name[0].isupper()
    return isinstance(node, ast.Constant)


def _is_update(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return isinstance(node.targets[0], ast.Attribute | ast.Subscript)
    return isinstance(node, ast.AugAssign) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    )


def _is_pure(node: ast.expr) -> bool:
    """Judged by names. Leaving out what is not pure may matter whatever its value was."""
    return not any(
        isinstance(inner, ast.NamedExpr | ast.Yield | ast.Await)
        or (
            isinstance(inner, ast.Call)
            and not _QUESTION.fullmatch(ast.unparse(inner.func).rpartition(".")[2])
        )
        for inner in ast.walk(node)
    )
