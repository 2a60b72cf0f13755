"""The words and operators of the whole language."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


KEYWORDS = words(
    "align_of and as async attribute attribute_arg attribute_of attributes_of await break callable_of "
    "compiler_flag const consuming continue defer detach dyn editable else emit enum event extending "
    "external false field_of fields_of flags fn for foreign function gather has_attribute if implements "
    "import in include inline inout interface is let link match members_of module not null offset_of "
    "opaque or out parallel pass proc public return size_of static static_assert struct true type union "
    "unsafe var variant when while"
)

OPERATORS = {
    "(": "lparen",
    ")": "rparen",
    "[": "lbracket",
    "]": "rbracket",
    ":": "colon",
    ",": "comma",
    ".": "dot",
    "..": "dot-dot",
    "...": "ellipsis",
    "->": "arrow",
    "?": "question",
    "@": "at",
    "~": "tilde",
    "+": "plus",
    "-": "minus",
    "*": "star",
    "/": "slash",
    "%": "percent",
    "&": "amp",
    "|": "pipe",
    "^": "caret",
    "<<": "shift-left",
    ">>": "shift-right",
    "<": "less",
    ">": "greater",
    "=": "equal",
    "==": "equal-equal",
    "!=": "bang-equal",
    "<=": "less-equal",
    ">=": "greater-equal",
    "+=": "plus-equal",
    "-=": "minus-equal",
    "*=": "star-equal",
    "/=": "slash-equal",
    "%=": "percent-equal",
    "&=": "amp-equal",
    "|=": "pipe-equal",
    "^=": "caret-equal",
    "<<=": "shift-left-equal",
    ">>=": "shift-right-equal",
}

# A line that ends with one of these goes on.
CONTINUING = words("+ - * / % | & ^ << >> == != < <= > >= and or is ..")
ASSIGNING = words("= += -= *= /= %= &= |= ^= <<= >>=")
# A heredoc may follow only these, or the start of the file.
BEFORE_HEREDOC = ASSIGNING | words(
    "newline indent dedent ( [ : , + - * / % | & ^ << >> == != < <= > >= and or "
    "not defer else if in inout match out return while"
)

CORE_TYPES = words("bool byte short int long ubyte ushort uint ulong ptr_int ptr_uint char void str cstr")
CORE_GENERICS = words("ptr ref span array")
OTHER_TYPES = words(
    "float double vec2 vec3 vec4 ivec2 ivec3 ivec4 mat3 mat4 quat const_ptr own simd str_buffer Task "
    "Option Result SoA atomic Subscription EventError field_handle member_handle callable_handle "
    "attribute_handle struct_handle"
)
OTHER_BUILTINS = words(
    "const_ptr_of reinterpret default hash equal order get adapt field_of fields_of callable_of "
    "attribute_of attributes_of attribute_arg has_attribute members_of"
)
