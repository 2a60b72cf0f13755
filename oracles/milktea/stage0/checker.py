"""Checks a program: declares every name, gives each declaration its type, then checks function bodies."""

from phasediff_oracles.milktea.stage0 import (
    c_names,
    check_statements,
    check_types,
    constants,
    flow,
    ir,
    types,
)
from phasediff_oracles.milktea.stage0.check_expressions import check_as
from phasediff_oracles.milktea.stage0.scope import Scope
from phasediff_oracles.milktea.stage0.source import check_nesting, error, type_error, unsupported
from phasediff_oracles.milktea.stage0.tree import Node, children
from phasediff_oracles.milktea.stage0.vocabulary import CORE_TYPES

ROLES = {
    "ConstDecl": "value",
    "VarDecl": "value",
    "FunctionDef": "function",
    "ExternFunctionDecl": "function",
}
NOMINAL = {"StructDecl": "Struct", "EnumDecl": "Enum", "OpaqueDecl": "Opaque"}


def check_program(modules: list[Node]) -> list[Node]:
    """The symbols of all modules, in the order of their declarations."""
    declarations = [(module, node) for module in modules for node in module.file.declarations]
    global_names = {node.name for _, node in declarations if node.tag == "ExternFunctionDecl"}
    symbols = [declare(module, node, global_names) for module, node in declarations]
    for symbol in symbols:
        resolve(symbol, 0)
    for symbol in symbols:
        if symbol.declaration.tag == "StructDecl":
            types.size_of(symbol.type, symbol.at)
    for symbol in symbols:
        if symbol.declaration.tag == "FunctionDef":
            function_body(Scope(symbol.module, global_names, symbol), symbol)
    return symbols


def declare(module: Node, node: Node, global_names: set[str]) -> Node:
    if node.name in module.symbols:
        raise type_error(f"duplicate declaration {node.name}", node.at)
    if node.name in CORE_TYPES:
        raise type_error(f"declaration uses reserved built-in type name {node.name}", node.at)
    if node.tag in ("StructDecl", "EnumDecl") and module.file.module_kind == ":raw-module":
        raise unsupported("external struct or enum", node.at)
    symbol = Node("Symbol", node.at, role=ROLES.get(node.tag, "type"), name=node.name)
    symbol.module, symbol.declaration = module, node
    symbol.external = node.tag == "ExternFunctionDecl"
    symbol.mutable = node.tag == "VarDecl"
    if symbol.external:
        symbol.linkage_name = node.name
    else:
        symbol.linkage_name = c_names.claim(c_names.qualify(module.name, node.name), global_names, set())
    if node.tag in ("StructDecl", "OpaqueDecl"):
        symbol.type = nominal_type(symbol)
    module.symbols[node.name] = symbol
    return symbol


def nominal_type(symbol: Node) -> Node:
    kind = NOMINAL[symbol.declaration.tag]
    type = Node(f"Types::{kind}", form=kind.lower(), name=symbol.name, module_name=symbol.module.name)
    type.label = f"{symbol.module.name}.{symbol.name}"
    type.linkage_name, type.c_name = symbol.linkage_name, symbol.declaration.c_name
    return type


def resolve(symbol: Node, depth: int) -> None:
    if symbol.visited:
        return
    symbol.visited = True
    node = symbol.declaration
    scope = Scope(symbol.module, set())
    for part in [*node.params, node.return_type] if symbol.role == "function" else [node]:
        if part is not None:
            resolve_mentioned(scope, part, depth + 1)
    if symbol.role == "function":
        signature(scope, symbol)
    elif symbol.role == "value":
        module_value(scope, symbol)
    elif node.tag == "TypeAliasDecl":
        symbol.type = check_types.any_type(scope, node.target)
    elif node.tag == "StructDecl":
        struct_fields(scope, symbol)
    elif node.tag == "EnumDecl":
        enum_members(scope, symbol)


def resolve_mentioned(scope: Scope, node: Node, depth: int) -> None:
    """Declarations come in any order, so those that one mentions are resolved before it."""
    check_nesting("sema", depth, node.at)
    symbol = check_types.named_symbol(scope, node) if node.tag == "TypeRef" else scope.symbol_of(node)
    if symbol is not None:
        resolve(symbol, depth)
    for child in children(node):
        resolve_mentioned(scope, child, depth + 1)


def signature(scope: Scope, symbol: Node) -> None:
    node = symbol.declaration
    symbol.params = []
    for parameter in node.params:
        type = check_types.value_type(scope, parameter.type)
        if types.find_named(symbol.params, parameter.name):
            raise type_error(f"duplicate parameter {parameter.name} in {node.name}", parameter.at)
        if symbol.external and type.form in ("ref", "array"):
            raise type_error(f"external function {node.name} cannot take {type.label}", parameter.at)
        symbol.params.append(Node("Param", parameter.at, name=parameter.name, type=type))
    result = check_types.any_type(scope, node.return_type) if node.return_type else types.VOID
    if result.form == "ref" or (symbol.external and result.form == "array"):
        raise type_error(f"function {node.name} cannot return {result.label}", node.at)
    symbol.type = result if result.form == "void" else check_types.require_value(result, node.at)


def module_value(scope: Scope, symbol: Node) -> None:
    node = symbol.declaration
    if node.type is None:
        raise type_error(f"module variable {node.name} requires an explicit type", node.at)
    type = check_types.stored_type(scope, node.type)
    if node.value is None:
        symbol.value = Node("ZeroInit", node.at, type=type)
    else:
        symbol.value = constants.require(check_as(scope, node.value, type, node.name))
    symbol.type = type
    if not symbol.mutable:
        symbol.constant = symbol.value


def struct_fields(scope: Scope, symbol: Node) -> None:
    fields: list[Node] = []
    for field in symbol.declaration.fields:
        if types.find_named(fields, field.name):
            raise type_error(f"duplicate field {symbol.name}.{field.name}", field.at)
        type = check_types.value_type(scope, field.type)
        if type.form == "ref":
            raise unsupported("ref field", field.at)
        fields.append(Node("Field", field.at, name=field.name, type=type))
    symbol.type.fields = fields


def enum_members(scope: Scope, symbol: Node) -> None:
    backing = check_types.any_type(scope, symbol.declaration.backing_type)
    if not types.is_integer(backing):
        raise type_error(f"enum {symbol.name} needs an integer backing type, got {backing.label}", symbol.at)
    members: list[Node] = []
    for member in symbol.declaration.members:
        label = f"member {symbol.name}.{member.name}"
        if types.find_named(members, member.name):
            raise type_error(f"duplicate {label}", member.at)
        if member.value is not None:
            value = constants.require(check_as(scope, member.value, backing, label))
        else:
            number = members[-1].value.value + 1 if members else 0
            if not types.fits(number, backing):
                raise type_error(f"{label} does not fit in type {backing.label}", member.at)
            value = ir.scalar(number, backing, member.at)
        members.append(Node("EnumMember", member.at, name=member.name, value=value))
    symbol.type = nominal_type(symbol)
    symbol.type.backing, symbol.type.members = backing, members


def function_body(scope: Scope, symbol: Node) -> None:
    for parameter in symbol.params:
        parameter.linkage_name = scope.declare(parameter.name, parameter.type, parameter.at).linkage_name
    symbol.body = check_statements.block(scope, symbol.declaration.body)
    if symbol.type.form != "void" and not flow.exits(symbol.body):
        raise error("missing-return", f"function '{symbol.name}' does not always return a value", symbol.at)
