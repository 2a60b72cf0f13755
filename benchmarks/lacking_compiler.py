"""Stage 0 less some features, for porting_order.py. It refuses a program at the first that it meets.

LACKING names the features, and STYLE says how much a refusal tells.
"""

import os
import sys
from collections.abc import Callable, Iterator

from phasediff_oracles.milktea.stage0 import main, modules
from phasediff_oracles.milktea.stage0.source import CompileError, Position, error
from phasediff_oracles.milktea.stage0.tree import Node, children

STYLES = ("named", "named, no line", "one message")
Test = Callable[[Node], bool]
Use = tuple[Position, str]


def kind(tag: str, /, **fields: str) -> Test:
    return lambda node: node.tag == tag and all(getattr(node, key) == each for key, each in fields.items())


def has(tag: str, field: str) -> Test:
    return lambda node: node.tag == tag and bool(getattr(node, field))


def type_named(name: str) -> Test:
    return lambda node: node.tag == "TypeRef" and node.name.parts == [name]


SEEN = {
    "structs": kind("StructDecl"),
    "enumerations": kind("EnumDecl"),
    "constants": kind("ConstDecl"),
    "globals": kind("VarDecl"),
    "aliases": kind("TypeAliasDecl"),
    "counted loops": kind("ForStmt"),
    "pattern matching": kind("MatchStmt"),
    "deferred blocks": kind("DeferStmt"),
    "leaving a loop": kind("BreakStmt"),
    "skipping a turn": kind("ContinueStmt"),
    "conditional values": kind("IfExpr"),
    "characters": kind("CharLiteral"),
    "sizes": kind("SizeofExpr"),
    "null": kind("NullLiteral"),
    "remainder": kind("BinaryOp", operator="%"),
    "multiplication": kind("BinaryOp", operator="*"),
    "left shift": kind("BinaryOp", operator="<<"),
    "bit masks": kind("BinaryOp", operator="&"),
    "conjunction": kind("BinaryOp", operator="and"),
    "disjunction": kind("BinaryOp", operator="or"),
    "inequality": kind("BinaryOp", operator="!="),
    "negation": kind("UnaryOp", operator="not"),
    "complement": kind("UnaryOp", operator="~"),
    "subtracting in place": kind("Assignment", operator="-="),
    "scaling in place": kind("Assignment", operator="*="),
    "optional types": has("TypeRef", "nullable"),
    "else branches": has("IfStmt", "else_body"),
    "labelled arguments": has("Argument", "name"),
    "guards": has("LocalDecl", "else_body"),
    "C strings": has("StringLiteral", "cstring"),
    "spans": type_named("span"),
    "references": type_named("ref"),
    "casts": kind("PrefixCast"),
    "subscripts": kind("IndexAccess"),
    "unchecked blocks": kind("UnsafeStmt"),
    "open-ended loops": kind("WhileStmt"),
    "truth values": kind("BooleanLiteral"),
    "foreign routines": kind("ExternFunctionDecl"),
    "explicit instances": kind("Specialization"),
    "equality": kind("BinaryOp", operator="=="),
    "division": kind("BinaryOp", operator="/"),
    "right shift": kind("BinaryOp", operator=">>"),
    "at least": kind("BinaryOp", operator=">="),
    "less than": kind("BinaryOp", operator="<"),
    "minus signs": kind("UnaryOp", operator="-"),
    "adding in place": kind("Assignment", operator="+="),
    "toggling in place": kind("Assignment", operator="^="),
    "annotated locals": has("LocalDecl", "type"),
    "mutable locals": kind("LocalDecl", kind="var"),
    "pointers": type_named("ptr"),
    "fixed arrays": type_named("array"),
    "wide unsigned numbers": type_named("ulong"),
    "bytes": type_named("ubyte"),
    "chains of conditions": lambda node: node.tag == "IfStmt" and len(node.branches) > 1,
}
# These played no part in the design of the order.
UNSEEN = {
    "addition": kind("BinaryOp", operator="+"),
    "subtraction": kind("BinaryOp", operator="-"),
    "greater than": kind("BinaryOp", operator=">"),
    "at most": kind("BinaryOp", operator="<="),
    "bit unions": kind("BinaryOp", operator="|"),
    "bit toggles": kind("BinaryOp", operator="^"),
    "plain stores": kind("Assignment", operator="="),
    "fixed locals": kind("LocalDecl", kind="let"),
    "branching": kind("IfStmt"),
    "intervals": kind("RangeExpr"),
    "initialised globals": has("VarDecl", "value"),
    "generic types": has("TypeRef", "arguments"),
    "flag types": type_named("bool"),
    "unsigned numbers": type_named("uint"),
    "wide numbers": type_named("long"),
    "narrow numbers": type_named("short"),
    "signed bytes": type_named("byte"),
    "text types": type_named("str"),
    "C text types": type_named("cstr"),
    "address-sized numbers": type_named("ptr_uint"),
}
FEATURES = SEEN | UNSEEN


def uses(node: Node, lacking: list[str], at: Position | None = None) -> Iterator[Use]:
    """Each use of a lacking feature, with its position."""
    at = node.at or at
    yield from ((at, name) for name in lacking if FEATURES[name](node))
    for child in children(node):
        yield from uses(child, lacking, at)


def first_use(tree: Node, lacking: list[str]) -> Use | None:
    return min(uses(tree, lacking), key=lambda use: use[0][1:], default=None)


def refusing(parse: Callable[..., Node]) -> Callable[..., Node]:
    def parse_or_refuse(*arguments: object) -> Node:
        tree = parse(*arguments)
        if use := first_use(tree, os.environ["LACKING"].split(",") if os.environ["LACKING"] else []):
            at, name = use
            if os.environ["STYLE"] == "named, no line":
                raise CompileError(f"error[parse/error]: {name} not ported yet")
            message = f"{name} not ported yet" if os.environ["STYLE"] == "named" else "syntax error"
            raise error("parse/error", message, at)
        return tree

    return parse_or_refuse


if __name__ == "__main__":
    modules.parse = refusing(modules.parse)
    sys.exit(main.main(sys.argv[1:]))
