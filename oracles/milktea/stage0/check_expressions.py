"""Checks expressions and gives each as typed IR.

`expected` is a hint, from which a literal takes its type. The caller still has to convert the result.
"""

from phasediff_oracles.milktea.stage0 import check_types, conversions, ir, operators, places, types
from phasediff_oracles.milktea.stage0.scope import Scope, type_of
from phasediff_oracles.milktea.stage0.source import CompileError, Position, type_error, unsupported
from phasediff_oracles.milktea.stage0.tree import Node
from phasediff_oracles.milktea.stage0.vocabulary import CORE_GENERICS, CORE_TYPES, OTHER_BUILTINS, OTHER_TYPES

SUFFIXES = {
    "b": "byte",
    "s": "short",
    "i": "int",
    "l": "long",
    "iz": "ptr_int",
    "ub": "ubyte",
    "us": "ushort",
    "u": "uint",
    "ul": "ulong",
    "z": "ptr_uint",
}


def check(scope: Scope, node: Node, expected: Node | None = None) -> Node:
    match node.tag:
        case "IntegerLiteral":
            return integer(node, False, expected)
        case "CharLiteral":
            return ir.scalar(node.value, types.PRIMITIVES["ubyte"], node.at)
        case "BooleanLiteral":
            return ir.scalar(node.value, types.BOOL, node.at)
        case "StringLiteral":
            cstring = node.cstring or (expected is not None and expected.form == "cstr")
            type = types.PRIMITIVES["cstr" if cstring else "str"]
            return Node("StringLiteral", node.at, value=node.value, type=type, cstring=cstring)
        case "NullLiteral":
            return Node("NullLiteral", node.at, type=types.NULL)
        case "SizeofExpr":
            measured = check_types.value_type(scope, node.type)
            return Node("SizeofExpr", node.at, target_type=measured, type=types.SIZE)
        case "Identifier" | "MemberAccess":
            return name_or_member(scope, node)
        case "IndexAccess":
            return places.element(scope, check(scope, node.receiver), check(scope, node.index), node.at)
        case "Specialization":
            return specialization(scope, node)
        case "UnaryOp":
            if node.operator == "-" and node.operand.tag == "IntegerLiteral":
                return integer(node.operand, True, expected)
            return operators.unary(node.operator, check(scope, node.operand, expected), node.at)
        case "BinaryOp":
            return binary(scope, node, expected)
        case "PrefixCast":
            target = check_types.value_type(scope, node.target_type)
            return conversions.written_cast(scope, check(scope, node.expression), target, node.at)
        case "IfExpr":
            return conditional(scope, node, expected)
        case "UnsafeExpr":
            with scope.block():
                scope.unsafe = True
                return check(scope, node.expression, expected)
        case "Call":
            return call(scope, node)
        case "Argument":
            raise unsupported("tuple", node.at)
    raise unsupported("range outside a for loop", node.at)


def check_as(scope: Scope, node: Node, type: Node, what: str) -> Node:
    return conversions.convert(check(scope, node, type), type, what)


def integer(node: Node, negated: bool, expected: Node | None) -> Node:
    value = -node.value if negated else node.value
    if node.suffix:
        candidates = [types.PRIMITIVES[SUFFIXES[node.suffix]]]
    else:
        candidates = [types.PRIMITIVES[name] for name in ("int", "long", "ulong")]
        if expected is not None and types.is_integer(expected):
            candidates = [expected] if value < 0 and not expected.signed else [expected, *candidates]
    for type in candidates:
        if types.fits(value, type):
            return ir.scalar(value, type, node.at)
    raise type_error(f"integer literal does not fit in type {candidates[-1].label}", node.at)


def unknown_name(node: Node) -> CompileError:
    if node.name in OTHER_TYPES:
        return unsupported(f"{node.name} type", node.at)
    if node.name in OTHER_BUILTINS:
        return unsupported(f"{node.name} built-in", node.at)
    if node.name in CORE_TYPES:
        return type_error(f"type {node.name} is not a value", node.at)
    return type_error(f"unknown name {node.name}", node.at)


def name_or_member(scope: Scope, node: Node) -> Node:
    symbol = scope.symbol_of(node)
    if symbol is not None:
        return variable(scope, symbol, node.at)
    if node.tag == "Identifier":
        raise unknown_name(node)
    owner = scope.symbol_of(node.receiver)
    if owner is None or owner.role != "type":
        return places.member(scope, check(scope, node.receiver), node.member, node.at)
    enum = type_of(owner, node.at)
    member = types.find_named(enum.members or [], node.member)
    if member is None:
        raise type_error(f"unknown member {enum.label}.{node.member}", node.at)
    return ir.scalar(member.value.value, enum, node.at)


def variable(scope: Scope, symbol: Node, at: Position) -> Node:
    if symbol.role == "function":
        raise unsupported("function value", at)
    if symbol.role == "type":
        raise type_error(f"type {symbol.name} is not a value", at)
    type = type_of(symbol, at)
    node = ir.name(symbol, at)
    if type.form == "nullable" and symbol in scope.not_null:
        node.type = type.base
    return node


def specialization(scope: Scope, node: Node) -> Node:
    """`zero[T]`, or indexing that the parser could not tell from a list of types."""
    if node.callee.name == "zero" and scope.lookup("zero") is None and len(node.arguments) == 1:
        return Node("ZeroInit", node.at, type=check_types.stored_type(scope, node.arguments[0].value))
    return check(scope, as_index(node.callee, node.arguments, node.at))


def as_index(receiver: Node, arguments: list[Node], at: Position) -> Node:
    if len(arguments) != 1 or arguments[0].value.nullable:
        raise unsupported("generic specialization", at)
    index = written = arguments[0].value
    if written.tag == "TypeRef":
        index = Node("Identifier", written.at, name=written.name.parts[0])
        for part in written.name.parts[1:]:
            index = Node("MemberAccess", written.at, receiver=index, member=part)
        if written.arguments:
            index = as_index(index, written.arguments, written.at)
    return Node("IndexAccess", at, receiver=receiver, index=index)


def binary(scope: Scope, node: Node, expected: Node | None) -> Node:
    if node.operator in ("and", "or"):
        left = check(scope, node.left)
        with scope.block():
            scope.assume(left, node.operator == "and")
            right = check(scope, node.right)
    else:
        compares = node.operator in operators.EQUALITY + operators.ORDERING
        shifts = node.operator in operators.SHIFTS
        left = check(scope, node.left, None if compares else expected)
        right = check(scope, node.right, left.type if types.is_integer(left.type) and not shifts else None)
        if not shifts or (
            types.is_integer(right.type) and right.type.size >= 4 and right.tag != "IntegerLiteral"
        ):
            left = adapt_literal(node.left, left, right.type)
    return operators.binary(scope, node.operator, left, right, node.at)


def adapt_literal(written: Node, value: Node, type: Node) -> Node:
    """A plain literal on the left takes the type of what is on its right."""
    plain = written.tag == "IntegerLiteral" and not written.suffix
    if plain and types.is_integer(type) and types.fits(value.value, type):
        return ir.scalar(value.value, type, value.at)
    return value


def conditional(scope: Scope, node: Node, expected: Node | None) -> Node:
    result = Node("Conditional", node.at, condition=check_as(scope, node.condition, types.BOOL, "condition"))
    with scope.block():
        scope.assume(result.condition, True)
        first = check(scope, node.then_expression, expected)
    with scope.block():
        scope.assume(result.condition, False)
        second = check(scope, node.else_expression, expected)
    result.type = conversions.common_type(first, second, expected)
    if result.type is None:
        found = f"{first.type.label} and {second.type.label}"
        raise type_error(f"if expression branches require compatible types, got {found}", node.at)
    result.then_expression = conversions.convert(first, result.type, "branch")
    result.else_expression = conversions.convert(second, result.type, "branch")
    return result


def call(scope: Scope, node: Node) -> Node:
    callee = node.callee
    if callee.tag == "Specialization":
        if callee.callee.name not in CORE_GENERICS:
            raise unsupported("generic call", node.at)
        return construct(
            scope, check_types.generic_type(scope, callee.callee.name, callee.arguments, node.at), node
        )
    symbol = scope.symbol_of(callee)
    if symbol is not None and symbol.role == "function":
        return function_call(scope, symbol, node)
    if symbol is not None and symbol.role == "type":
        return construct(scope, type_of(symbol, node.at), node)
    if callee.name == "str":
        return construct(scope, types.PRIMITIVES["str"], node)
    if callee.name in ("read", "ptr_of", "ref_of", "fatal"):
        return builtin_call(scope, callee.name, node)
    if symbol is None and callee.tag == "MemberAccess":
        if scope.symbol_of(callee.receiver) is None:
            check(scope, callee.receiver)
        raise unsupported("method call", node.at)
    raise type_error(f"{check(scope, callee).type.label} is not callable", node.at)


def positional(node: Node, name: str, count: int, variadic: bool) -> list[Node]:
    for argument in node.arguments:
        if argument.name is not None:
            raise unsupported("named argument", argument.at)
    given = len(node.arguments)
    if given < count or (given > count and not variadic):
        raise type_error(f"function {name} expects {count} arguments, got {given}", node.at)
    return [argument.value for argument in node.arguments]


def function_call(scope: Scope, function: Node, node: Node) -> Node:
    result = Node(
        "Call", node.at, callee=function.linkage_name, arguments=[], type=type_of(function, node.at)
    )
    count = len(function.params)
    for index, argument in enumerate(positional(node, function.name, count, function.declaration.variadic)):
        if index < count:
            parameter = function.params[index]
            value = conversions.convert_argument(check(scope, argument, parameter.type), parameter, function)
        else:
            value = check(scope, argument)
            if not types.is_scalar(value.type) and not types.is_pointer(value.type):
                raise type_error(f"{value.type.label} cannot be a variadic argument", value.at)
        result.arguments.append(value)
    return result


def builtin_call(scope: Scope, name: str, node: Node) -> Node:
    value = check(scope, positional(node, name, 1, False)[0])
    if name == "read":
        return places.read(scope, value)
    if name != "fatal":
        return places.address(value, name.removesuffix("_of"))
    if value.type.form not in ("str", "cstr"):
        raise type_error(f"fatal expects str or cstr, got {value.type.label}", value.at)
    return Node("Call", node.at, callee=f"mt_fatal_{value.type.form}", arguments=[value], type=types.VOID)


def construct(scope: Scope, type: Node, node: Node) -> Node:
    if type.form == "array":
        return array_literal(scope, type, node)
    if type.form not in ("struct", "str", "span"):
        raise type_error(f"{type.label} is not callable", node.at)
    if type.form == "str":
        scope.require_unsafe("str construction", node.at)
    fields: list[Node] = []
    for argument in node.arguments:
        if argument.name is None:
            raise type_error(f"aggregate construction for {type.label} requires named arguments", argument.at)
        label = f"field {type.label}.{argument.name}"
        field = types.find_named(types.fields_of(type), argument.name)
        if field is None:
            raise type_error(f"unknown {label}", argument.at)
        if types.find_named(fields, argument.name):
            raise type_error(f"duplicate {label}", argument.at)
        value = check_as(scope, argument.value, field.type, label)
        fields.append(Node("AggregateField", name=argument.name, value=value))
    return Node("AggregateLiteral", node.at, type=type, fields=fields)


def array_literal(scope: Scope, type: Node, node: Node) -> Node:
    written = positional(node, "array", 0, True)
    if len(written) > type.length:
        raise type_error(f"array expects at most {type.length} elements, got {len(written)}", node.at)
    elements = [check_as(scope, element, type.element, "array element") for element in written]
    return Node("ArrayLiteral", node.at, type=type, elements=elements)
