"""Types, and the look-ahead that tells whether one comes next."""

from phasediff_oracles.milktea.stage0.cursor import Cursor, is_word
from phasediff_oracles.milktea.stage0.source import MAX_NESTING
from phasediff_oracles.milktea.stage0.tree import Node, placed


def qualified_name(cursor: Cursor) -> Node:
    first = cursor.word("identifier")
    parts = [first.lexeme]
    while cursor.accept("."):
        parts.append(cursor.word("identifier after '.'").lexeme)
    return Node("QualifiedName", first.at, parts=parts)


def type_reference(cursor: Cursor) -> Node:
    cursor.refuse("fn", "function type")
    cursor.refuse("proc", "proc type")
    cursor.refuse("dyn", "dyn type")
    cursor.refuse("(", "tuple type")
    cursor.refuse("@", "lifetime")
    cursor.refuse("float", "float literal")
    cursor.descend()
    name = qualified_name(cursor)
    arguments = type_arguments(cursor) if cursor.accept("[") else []
    nullable = cursor.accept("?")
    cursor.ascend()
    length = len(".".join(name.parts)) + (1 if nullable else 0)
    return placed("TypeRef", name.at, name=name, arguments=arguments, nullable=nullable, length=length)


def type_arguments(cursor: Cursor) -> list[Node]:
    arguments = []
    while cursor.kind() != "]":
        value = integer_literal(cursor) if cursor.kind() == "integer" else type_reference(cursor)
        arguments.append(Node("TypeArgument", value.at, value=value))
        if not cursor.accept(","):
            break
    cursor.close("]", "type arguments")
    return arguments


def integer_literal(cursor: Cursor) -> Node:
    token = cursor.advance()
    return Node("IntegerLiteral", token.at, lexeme=token.lexeme, value=token.literal, suffix=token.suffix)


def skip_type(cursor: Cursor, index: int, depth: int) -> int:
    """The index after the type that starts at `index`, or -1 if none does."""
    if depth > MAX_NESTING or not is_word(cursor.kind_at(index)):
        return -1
    index += 1
    while cursor.kind_at(index) == "." and is_word(cursor.kind_at(index + 1)):
        index += 2
    if cursor.kind_at(index) == "[":
        index = skip_type_arguments(cursor, index, depth + 1)
    return index + 1 if index >= 0 and cursor.kind_at(index) == "?" else index


def skip_type_arguments(cursor: Cursor, index: int, depth: int) -> int:
    index += 1
    while cursor.kind_at(index) != "]":
        index = index + 1 if cursor.kind_at(index) == "integer" else skip_type(cursor, index, depth)
        if index < 0:
            return -1
        if cursor.kind_at(index) != ",":
            break
        index += 1
    return index + 1 if cursor.kind_at(index) == "]" else -1
