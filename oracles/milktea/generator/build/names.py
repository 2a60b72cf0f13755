"""Awkward spellings for a program's names."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.build.builder import Builder
from phasediff_oracles.milktea.generator.tree.matching import FieldPattern
from phasediff_oracles.milktea.generator.tree.nodes import find
from phasediff_oracles.milktea.generator.tree.program import Program, Spelling
from phasediff_oracles.milktea.generator.tree.reflection import Measure
from phasediff_oracles.milktea.generator.tree.statements import Destructure

# The kinds of name, by their letter, that are only ever written after a dot or before `=`.
_MEMBERS = "xec"
# Names that mtc gives to something else beside a case, a method or a parameter.
_TAKEN_IN_C = {("c", "data"), ("c", "kind"), ("m", "kind"), ("p", "data"), ("p", "env")}
_C_KEYWORDS = [
    "auto",
    "case",
    "default",
    "do",
    "extern",
    "goto",
    "register",
    "restrict",
    "signed",
    "sizeof",
    "switch",
    "typedef",
    "unsigned",
    "volatile",
]
_C_LIBRARY = [
    "abs",
    "exit",
    "index",
    "main_",
    "puts",
    "remove",
    "rename",
    "time",
    "y0",
    "argc",
    "argv",
    "errno_",
    "uintptr",
]
_C_MACROS = [
    "memcpy",
    "free",
    "strlen",
    "EOF",
    "NULL",
    "stdin",
    "stdout",
    "BUFSIZ",
    "INT32_MAX",
    "size_t",
    "int32_t",
    "uint8_t",
    "FILE",
    "offsetof",
]
_UNDERSCORES = ["_a", "a_", "__a", "a__", "_A", "a_b", "a__b", "_1", "__", "a_1", "A_", "_a_"]
_INTERNAL = [
    "data",
    "len",
    "kind",
    "value",
    "tag",
    "env",
    "has_value",
    "self",
    "result",
    "index_",
    "tmp",
    "mt_tmp",
    "invoke",
    "vtable",
    "payload",
]
_KEYWORDS = [
    "align_of",
    "and",
    "as",
    "async",
    "attribute",
    "attribute_arg",
    "attribute_of",
    "attributes_of",
    "await",
    "break",
    "callable_of",
    "compiler_flag",
    "const",
    "consuming",
    "continue",
    "defer",
    "detach",
    "dyn",
    "editable",
    "else",
    "emit",
    "enum",
    "event",
    "extending",
    "external",
    "false",
    "field_of",
    "fields_of",
    "flags",
    "fn",
    "for",
    "foreign",
    "function",
    "gather",
    "has_attribute",
    "if",
    "implements",
    "import",
    "in",
    "include",
    "inline",
    "inout",
    "interface",
    "is",
    "let",
    "link",
    "match",
    "members_of",
    "module",
    "not",
    "null",
    "offset_of",
    "opaque",
    "or",
    "out",
    "parallel",
    "pass",
    "proc",
    "public",
    "return",
    "size_of",
    "static",
    "static_assert",
    "struct",
    "true",
    "union",
    "unsafe",
    "var",
    "variant",
    "when",
    "while",
]
POOLS = {
    "c-keyword-names": _C_KEYWORDS,
    "underscore-names": _UNDERSCORES,
    "c-library-names": _C_LIBRARY,
    "common-names": _INTERNAL,
    "keyword-names": _KEYWORDS,
    "c-macro-names": _C_MACROS,
}


def spellings(builder: Builder, program: Program) -> tuple[Spelling, ...]:
    kinds = [kind for kind in (*POOLS, "colliding-names") if kind in builder.enabled]
    present = set[str]().union(*(declaration.mentions for declaration in program.declarations))
    names = [name for name in builder.names if name in present and name[1] != "o"]
    # A keyword cannot be a variable, as a field that a pattern binds is, nor stand in `offset_of`.
    bound = {pattern.name for pattern in find(program, FieldPattern)}
    bound.update(name for each in find(program, Destructure) for name in each.names)
    bound.update(measure.member for measure in find(program, Measure))
    members = [name for name in names if name[1] in _MEMBERS and name not in bound]
    chosen: dict[str, Spelling] = {}
    for _ in range(builder.between(0, 10) if kinds and names else 0):
        kind = builder.pick(kinds)
        if kind == "keyword-names" and not members:
            continue
        name = _of_any_kind(builder, members if kind == "keyword-names" else names)
        text = builder.pick(POOLS[kind]) if kind in POOLS else _collision(builder, name, names)
        if kind == "underscore-names" and builder.chance(40):
            text = builder.pick(_KEYWORDS) + "_"
        escaped_alike = any(f"{text}_" == each.text or text == f"{each.text}_" for each in chosen.values())
        if (name[1], text) in _TAKEN_IN_C or escaped_alike:
            kind = "colliding-names"
        elif text in ("true", "false"):
            kind = "c-macro-names"
        # `default` is a built-in function, and a pattern for an Option binds `value`.
        is_taken = text in ("default", "value") and name not in members and name[1] != "m"
        if kind in builder.enabled and not is_taken and all(each.text != text for each in chosen.values()):
            chosen[name] = Spelling(name, text, kind)
    return tuple(chosen.values())


def _of_any_kind(builder: Builder, names: list[str]) -> str:
    """Locals are most of the names, and would otherwise get most of the awkward ones."""
    letter = builder.pick(sorted({name[1] for name in names}))
    return builder.pick([name for name in names if name[1] == letter])


def _collision(builder: Builder, name: str, names: list[str]) -> str:
    """A spelling that a compiler might also derive from other names."""
    if builder.chance(50):
        sibling = builder.pick([each for each in names if each[1] == name[1]])
        return builder.pick((f"{sibling}_", f"_{sibling}", f"__{sibling}"))
    other = builder.pick(names)
    return f"generated_{other}" if name[1] in "vp" else f"{other}_{builder.pick(names)}"
