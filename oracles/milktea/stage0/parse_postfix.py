"""What may follow a value: members, calls, `?`, and brackets that index or specialise."""

from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0 import parse_primaries, parse_types
from phasediff_oracles.milktea.stage0.cursor import Cursor
from phasediff_oracles.milktea.stage0.known_names import KnownNames
from phasediff_oracles.milktea.stage0.tree import Node, placed
from phasediff_oracles.milktea.stage0.vocabulary import words

GENERIC_BUILTINS = words("SoA adapt array const_ptr equal hash order own ptr ref reinterpret simd span")


def postfix(cursor: Cursor) -> Node:
    node = parse_primaries.primary(cursor)
    while suffix := SUFFIXES.get(cursor.kind()):
        node = suffix(cursor, node)
    return node


def member_access(cursor: Cursor, receiver: Node) -> Node:
    cursor.advance()
    member = cursor.word("member name after '.'")
    return placed("MemberAccess", member.at, receiver=receiver, member=member.lexeme)


def call(cursor: Cursor, callee: Node) -> Node:
    return Node("Call", callee.at, callee=callee, arguments=call_arguments(cursor))


def call_arguments(cursor: Cursor) -> list[Node]:
    cursor.advance()
    return cursor.list_until(")", "call arguments", argument)


def argument(cursor: Cursor) -> Node:
    node = Node("Argument", cursor.here())
    if cursor.kind(1) == "=" and cursor.at_word():
        node.name = cursor.advance().lexeme
        cursor.advance()
    node.value = expressions.expression(cursor)
    return node


def propagation(cursor: Cursor, operand: Node) -> Node:
    return Node("UnaryOp", cursor.advance().at, operator="?", operand=operand)


def brackets(cursor: Cursor, receiver: Node) -> Node:
    """The bracket remembers a failed trial. Trials within trials would otherwise take exponential time."""
    bracket = cursor.peek()
    if receiver.tag in ("Identifier", "MemberAccess") and not bracket.opens_index:
        if node := cursor.trial(lambda: specialization(cursor, receiver)):
            return node
        bracket.opens_index = True
    return index_access(cursor, receiver)


def index_access(cursor: Cursor, receiver: Node) -> Node:
    node = Node("IndexAccess", cursor.advance().at, receiver=receiver, index=expressions.expression(cursor))
    cursor.close("]", "index expression")
    return node


def specialization(cursor: Cursor, callee: Node) -> Node | None:
    """`callee[types]` and any call of it, or None where mtc reads an index."""
    cursor.advance()
    node = Node("Specialization", callee.at, callee=callee, arguments=parse_types.type_arguments(cursor))
    names = cursor.names
    has_types = are_types(names, node.arguments, callee.name == "zero" or may_be_generic(names, callee))
    if cursor.kind() != "(":
        return node if has_types else None
    is_declared = callee.name in names.generic_functions or names.is_type(callee.name)
    if callee.name in ("zero", "default") and not is_declared:
        return None
    called = call(cursor, node)
    is_generic = callee.name in GENERIC_BUILTINS or all(given.name for given in called.arguments)
    return called if is_generic or has_types else None


def may_be_generic(names: KnownNames, callee: Node) -> bool:
    """Any member of another module may be, so mtc reads even `module.table[i]` as a list of types."""
    if callee.receiver and callee.receiver.tag == "Identifier":
        return callee.receiver.name in names.imports
    return callee.name in names.generic_functions


def are_types(names: KnownNames, arguments: list[Node], lenient: bool) -> bool:
    """Whether each argument is surely a type or, if `lenient`, any plain name or number."""
    return all(
        is_surely_type(names, given.value) or (lenient and is_plain(given.value)) for given in arguments
    )


def is_surely_type(names: KnownNames, value: Node) -> bool:
    if value.tag != "TypeRef":
        return value.tag in ("FunctionType", "TupleType")
    return value.name.parts[0] == "type" or names.is_type(value.name.parts[0])


def is_plain(value: Node) -> bool:
    if value.tag != "TypeRef":
        return value.tag in ("IntegerLiteral", "FloatLiteral")
    return not value.arguments and not value.nullable


SUFFIXES = {".": member_access, "(": call, "[": brackets, "?": propagation}
