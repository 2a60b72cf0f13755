"""Refuses the syntax that parses, but lies outside the core that the later phases compile."""

from collections.abc import Iterator

from phasediff_oracles.milktea.stage0.source import Position, unsupported
from phasediff_oracles.milktea.stage0.tree import Node, children

# A key is a tag, "tag.field" for a field in use or "tag.field=text" for one value.
OUTSIDE = {
    "LinkDirective": "link directive",
    "CompilerFlagDirective": "compiler_flag directive",
    "AttributeApplication": "attribute",
    "AttributeDecl": "attribute declaration",
    "UnionDecl": "union declaration",
    "VariantDecl": "variant declaration",
    "FlagsDecl": "flags declaration",
    "EventDecl": "event declaration",
    "InterfaceDecl": "interface declaration",
    "ExtendingBlock": "extending declaration",
    "ForeignFunctionDecl": "foreign declaration",
    "StaticAssert": "static_assert",
    "WhenStmt": "when",
    "ConstDecl.block_body": "const block",
    "OpaqueDecl.implements": "implements",
    "StructDecl.type_params": "generic struct",
    "StructDecl.lifetime_params": "lifetime",
    "StructDecl.implements": "implements",
    "StructDecl.c_name": "struct with a C name",
    "StructDecl.nested_types": "nested struct",
    "FunctionDef.async": "async declaration",
    "FunctionDef.const": "const function",
    "FunctionDef.type_params": "generic function",
    "Param.default_value": "default argument",
    "ExternFunctionDecl.type_params": "generic function",
    "ExternFunctionDecl.mapping": "external function mapping",
    "ForeignParam.mode": "parameter mode",
    "ForeignParam.boundary_type": "boundary type",
    "FunctionType": "function type",
    "ProcType": "proc type",
    "DynType": "dyn type",
    "TupleType": "tuple type",
    "TypeRef.lifetime": "lifetime",
    "LocalDecl.destructure_bindings": "destructuring",
    "LocalDecl.else_binding": "else binding",
    "IfStmt.inline": "inline statement",
    "WhileStmt.inline": "inline statement",
    "ForStmt.inline": "inline statement",
    "MatchStmt.inline": "inline statement",
    "ForStmt.threaded": "parallel statement",
    "ParallelBlockStmt": "parallel statement",
    "GatherStmt": "gather statement",
    "EmitStmt": "emit statement",
    "MatchArm.binding_name": "match binding",
    "MatchExpr.desugared_from_is": "is expression",
    "MatchExpr": "match expression",
    "MatchExprArm": "match expression",
    "FloatLiteral": "float literal",
    "FormatString": "format string",
    "NullLiteral.type": "typed null",
    "ExpressionList": "tuple",
    "ProcExpr": "proc expression",
    "AwaitExpr": "await",
    "DetachExpr": "detach",
    "AlignofExpr": "align_of",
    "OffsetofExpr": "offset_of",
    "UnaryOp.operator=?": "? propagation",
    "UnaryOp.operator=in": "parameter mode",
    "UnaryOp.operator=out": "parameter mode",
    "UnaryOp.operator=inout": "parameter mode",
}
RULES: dict[str, list[tuple[str, str, str]]] = {}
for key, construct in OUTSIDE.items():
    tag, field, text, *_ = *key.replace("=", ".").split("."), "", ""
    RULES.setdefault(tag, []).append((field, text, construct))


def refuse_outside(file: Node) -> None:
    """Names the construct that comes first in the file."""
    if first := min(search(file), key=lambda found: (found[1].line, found[1].column), default=None):
        raise unsupported(*first)


def applies(field: str, text: str, node: Node) -> bool:
    if not field:
        return True
    value = vars(node).get(field)
    return value == text if text else value not in (None, [])


def search(file: Node) -> Iterator[tuple[str, Position]]:
    waiting = [file]
    while waiting:
        node = waiting.pop()
        for field, text, construct in RULES.get(node.tag, ()):
            if applies(field, text, node):
                yield construct, node.at
        if node.tag != "FormatString":
            waiting += reversed(children(node))
