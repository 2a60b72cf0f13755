"""The names by which a compiler says what it supports.

With none of them, a program has `main`, `int` and `bool` locals, their operators and casts, `if`, and
calls of `printf`.
"""

from __future__ import annotations

# What the bundled compilers accept.
_CORE = {
    "sized-integers": "The nine integer types besides `int`",
    "wide-literals": "Literals that need more than 31 bits",
    "number-notations": "Hexadecimal, binary, `1_000` and exponents",
    "chars": "`char`, and character literals",
    "strings": "`str`, `.len` and `==`",
    "awkward-strings": "Escapes, `%`, comment marks and non-ASCII text in strings",
    "if-expressions": "`if c: a else: b`",
    "while": "`while`, with `break` and `continue`",
    "for": "`for` over a range",
    "defer": "`defer`",
    "match": "The `match` statement",
    "shadowing": "A local that hides another",
    "functions": "Functions besides `main`",
    "recursion": "Functions that call themselves",
    "forward-references": "Declarations in reverse order, `main` first",
    "module-variables": "Top-level `var`",
    "consts": "`const` with an expression",
    "structs": "Structs",
    "arrays": "Arrays",
    "enums": "`enum E: int`, with values",
    "refs": "`ref` parameters",
    "pointers": "`ptr`, `ptr_of` and pointer arithmetic",
    "nullable-pointers": "`ptr[T]?`",
    "unsafe": "`unsafe:` blocks",
    "let-else": "`let ... else:`",
    "size-of": "`size_of`",
    "modules": "Up to two imported modules, which reuse the entry's names",
    "underscore-names": "Names with leading, trailing and double underscores",
    "c-keyword-names": "Names that are keywords in C",
    "c-library-names": "Names of C library functions",
    "common-names": "Names that a compiler may use itself, such as `data` and `kind`",
}

# What mtc 0.3.27 accepts besides.
_OLD = {
    "suffixes": "`1u`, `2.0d` and the other literal suffixes",
    "widening": "Implicit conversion to a wider integer",
    "mixed-arithmetic": "Operands of two number types",
    "floats": "`float` and `double`",
    "multiline-strings": "Heredocs and continued strings",
    "format-strings": '`f"..."`, with bases and precisions',
    "one-line-blocks": "`if c: f()`, and so for loops, `defer` and `unsafe`",
    "for-each": "`for` over arrays and spans, one or two at a time",
    "literal-patterns": "`match` on integers, strings and tuples",
    "alternative-patterns": "`a | b` in an arm",
    "range-patterns": "`1..9` in an arm",
    "field-patterns": "Arms that bind or test a payload's fields",
    "match-expressions": "`match` with an expression in each arm",
    "enum-backing": "Enums of any integer type, or with no values",
    "flags": "`flags`",
    "unions": "Unions",
    "tuples": "Tuples",
    "named-tuples": "`(x = 1, y = 2)`",
    "destructuring": "`let (a, b) =` and `let S(a, b) =`",
    "with": "`.with(...)`",
    "zero": "`zero[T]`",
    "aliases": "`type A = T`",
    "attributes": "`packed` and `align`",
    "range-assignment": "`a[0..2] = (x, y)`",
    "vectors": "`vec2` to `ivec4`",
    "simd": "`simd[T, N]`",
    "variants": "Variants",
    "recursive-variants": "Variants that hold themselves",
    "variant-equality": "`==` on variants",
    "is": "`v is V.case`",
    "nullables": "`T?` for value types",
    "option": "`Option`",
    "result": "`Result`",
    "propagation": "The `?` operator",
    "spans": "Spans",
    "get": "`get(a, i)`",
    "ref-values": "`ref_of`, and locals that are references",
    "const-pointers": "`const_ptr`",
    "unsafe-expressions": "`unsafe: value`",
    "reinterpret": "`reinterpret[T]`",
    "default-arguments": "Parameters with defaults",
    "named-arguments": "Arguments by name, in any order",
    "methods": "Value, editable and static methods",
    "generic-functions": "Generic functions and methods",
    "generic-types": "Generic structs and variants",
    "interfaces": "Interfaces, and constraints on type parameters",
    "dyn": "`dyn` and `adapt`",
    "closures": "`proc`",
    "function-pointers": "`fn`",
    "const-aggregates": "Constant structs, arrays, tuples and variants",
    "const-blocks": "`const C -> T:`",
    "const-functions": "`const function`, called while compiling and at run time",
    "inline-branches": "`inline if`, `inline match` and `when`",
    "reflection": "`inline for` over `fields_of` and `members_of`",
    "layout": "`align_of` and `offset_of`",
    "static-assert": "`static_assert`",
    "keyword-names": "Fields, members and cases named by Milk Tea's keywords",
}

# What came after 0.3.27.
_NEW = {
    "slices": "`a[i..j]`, `s[i..j]` and `s[i]`",
    "concatenation": "`+` on strings",
    "struct-equality": "`==` on structs",
    "nested-methods": "Methods in a struct's body",
    "const-methods": "`const function` as a method",
    "inline-for": "`inline for` over a constant array",
    "assert": "`assert`",
}

FEATURES = _CORE | _OLD | _NEW
CORE_FEATURES = frozenset(_CORE)
MTC_0_3_FEATURES = frozenset(_CORE | _OLD)
