"""Expressions, from the loosest operator to the tightest."""

from phasediff_oracles.milktea.stage0 import parse_types
from phasediff_oracles.milktea.stage0.cursor import Cursor, error_at, is_word
from phasediff_oracles.milktea.stage0.tree import Node, placed
from phasediff_oracles.milktea.stage0.vocabulary import CORE_GENERICS

LEVELS = ("or", "and", "not", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {operator: level for level, operators in enumerate(LEVELS) for operator in operators.split()}

OUTSIDE_CORE = {
    "float": "float literal",
    "fstring": "format string",
    "match": "match expression",
    "proc": "proc expression",
    "await": "await",
    "detach": "detach",
    "align_of": "align_of",
    "offset_of": "offset_of",
    "in": "parameter mode",
    "out": "parameter mode",
    "inout": "parameter mode",
}


def expression(cursor: Cursor) -> Node:
    if cursor.kind() == "if":
        return if_expression(cursor)
    start = binary(cursor, 0)
    if cursor.kind() != "..":
        return start
    dots = cursor.advance()
    end = binary(cursor, 0)
    return Node(
        "RangeExpr", dots.at, start_expr=start, end_expr=end, line=dots.line, column=start.column or 0
    )


def if_expression(cursor: Cursor) -> Node:
    cursor.descend()
    node = Node("IfExpr", cursor.advance().at)
    node.condition = binary(cursor, 0)
    cursor.expect(":", "expected ':' after condition in if expression")
    node.then_expression = expression(cursor)
    cursor.expect("else", "expected 'else' in if expression")
    cursor.expect(":", "expected ':' after 'else' in if expression")
    node.else_expression = expression(cursor)
    cursor.ascend()
    return node


def binary(cursor: Cursor, lowest: int) -> Node:
    """An expression of the operators whose precedence is at least `lowest`."""
    if cursor.kind() == "not" and lowest <= PRECEDENCE["not"]:
        cursor.descend()
        left = Node("UnaryOp", cursor.advance().at, operator="not")
        left.operand = binary(cursor, PRECEDENCE["not"])
        cursor.ascend()
    else:
        left = unary(cursor)
    while cursor.kind() != "not" and PRECEDENCE.get(cursor.kind(), -1) >= lowest:
        operator = cursor.advance()
        right = binary(cursor, PRECEDENCE[operator.kind] + 1)
        left = Node("BinaryOp", operator.at, operator=operator.kind, left=left, right=right)
    cursor.refuse("is", "is expression")
    return left


def unary(cursor: Cursor) -> Node:
    cursor.descend()
    token = cursor.peek()
    if at_cast(cursor):
        node = placed("PrefixCast", token.at, target_type=parse_types.type_reference(cursor))
        cursor.index += 2
        node.expression = unary(cursor)
    elif cursor.accept("unsafe"):
        cursor.expect(":", "expected ':' after unsafe in expression")
        node = placed("UnsafeExpr", token.at, expression=expression(cursor), length=len("unsafe"))
    elif token.kind in ("-", "+", "~"):
        cursor.advance()
        node = Node("UnaryOp", token.at, operator=token.kind, operand=unary(cursor))
    else:
        node = postfix(cursor)
    cursor.ascend()
    return node


def at_cast(cursor: Cursor) -> bool:
    if cursor.peek().lexeme not in cursor.type_names:
        return False
    end = parse_types.skip_type(cursor, cursor.index, 0)
    if end < 0 or cursor.kind_at(end) != "<" or cursor.kind_at(end + 1) != "-":
        return False
    last, less, minus = cursor.tokens[end - 1 : end + 2]
    if last.end_offset != less.start_offset or less.end_offset != minus.start_offset:
        raise error_at("did you mean T<-expr?", less)
    return True


def postfix(cursor: Cursor) -> Node:
    node = primary(cursor)
    while True:
        cursor.refuse("?", "? propagation")
        if cursor.accept("."):
            member = cursor.word("member name after '.'")
            node = placed("MemberAccess", member.at, receiver=node, member=member.lexeme)
        elif cursor.accept("("):
            node = Node("Call", node.at, callee=node, arguments=call_arguments(cursor))
        elif cursor.kind() == "[":
            node = specialization(cursor, node) or index_access(cursor, node)
        else:
            return node


def index_access(cursor: Cursor, receiver: Node) -> Node:
    node = Node("IndexAccess", cursor.advance().at, receiver=receiver)
    node.index = expression(cursor)
    cursor.close("]", "index expression")
    return node


def specialization(cursor: Cursor, callee: Node) -> Node | None:
    """`callee[types]`, wherever mtc reads the brackets that way, which it does even for `module.table[i]`."""
    head = callee
    while head.tag == "MemberAccess":
        head = head.receiver
    if head.tag != "Identifier":
        return None
    start = cursor.index
    end = parse_types.skip_type_arguments(cursor, start, 0)
    if end < 0:
        return None
    name = callee.name if callee is head else ""
    called = cursor.kind_at(end) == "("
    if called and name not in CORE_GENERICS:
        raise cursor.unsupported("generic call")
    lenient = name == "zero" or (callee.receiver is head and head.name in cursor.import_names)
    if not (called or only_types(cursor, start, end, lenient)):
        return None
    cursor.advance()
    return Node("Specialization", callee.at, callee=callee, arguments=parse_types.type_arguments(cursor))


def only_types(cursor: Cursor, start: int, end: int, lenient: bool) -> bool:
    """Whether each argument is a known type or, if `lenient`, any plain name or number."""
    index = start + 1
    while index < end - 1:
        first = cursor.tokens[index]
        after = index + 1 if first.kind == "integer" else parse_types.skip_type(cursor, index, 0)
        plain = cursor.kind_at(after - 1) not in ("]", "?")
        known = first.lexeme in cursor.type_names or first.kind == "type"
        if not known and not (lenient and plain):
            return False
        index = after + 1
    return True


def call_arguments(cursor: Cursor) -> list[Node]:
    arguments = []
    while cursor.kind() != ")":
        argument = Node("Argument", cursor.peek().at)
        if is_word(cursor.kind()) and cursor.kind(1) == "=":
            argument.name = cursor.advance().lexeme
            cursor.advance()
        argument.value = expression(cursor)
        arguments.append(argument)
        if not cursor.accept(","):
            break
    cursor.close(")", "call arguments")
    return arguments


def primary(cursor: Cursor) -> Node:
    token = cursor.peek()
    if token.kind in OUTSIDE_CORE:
        raise cursor.unsupported(OUTSIDE_CORE[token.kind])
    if token.kind == "integer":
        return parse_types.integer_literal(cursor)
    if token.kind in ("string", "cstring"):
        return string_literal(cursor)
    if cursor.accept("char-literal"):
        return placed("CharLiteral", token.at, lexeme=token.lexeme, value=token.literal)
    if cursor.accept("true") or cursor.accept("false"):
        return Node("BooleanLiteral", token.at, value=token.literal)
    if cursor.accept("null"):
        cursor.refuse("[", "typed null")
        return placed("NullLiteral", token.at)
    if cursor.accept("size_of"):
        cursor.expect("(", "expected '(' after size_of")
        node = Node("SizeofExpr", token.at, type=parse_types.type_reference(cursor))
        cursor.close(")", "size_of type")
        return node
    if cursor.accept("("):
        node = expression(cursor)
        cursor.refuse(",", "tuple")
        cursor.refuse("=", "tuple")
        cursor.close(")", "expression")
        return node
    return placed("Identifier", token.at, name=cursor.word("expression").lexeme)


def string_literal(cursor: Cursor) -> Node:
    node = Node("StringLiteral", cursor.peek().at, lexeme="", value="", cstring=True)
    while cursor.kind() in ("string", "cstring"):
        token = cursor.advance()
        node.lexeme += token.lexeme
        node.value += token.literal
        node.cstring = node.cstring and token.kind == "cstring"
    return node
