import pytest

from phasediff.compare.dumps.c import split_declarations
from phasediff.compare.dumps.index import UnreadableError

DECLARATIONS = [
    ("#include", "<stdio.h>", b"#include <stdio.h>"),
    ("#define", "BLOCK", b"#define BLOCK { \\\n ;"),
    ("struct", "point", b"typedef struct point {\n  int x;\n} point;"),
    ("enum", "colour", b"typedef enum { RED } colour;"),
    ("struct", "tight", b"struct __attribute__((packed)) tight { char c; };"),
    ("typedef", "callback", b"typedef int32_t (*callback)(void *data);"),
    ("prototype", "make", b"static struct point make(int32_t x);"),
    ("variable", "table", b'static const char *table[2] = { "};", "{" };'),
    ("#endif", "", b"#endif"),
    ("#ifndef", "GUARD", b"#ifndef GUARD"),
    ("function", "rows", b"int (*rows(void))[3] {\n  return 0;\n}"),
    ("prototype", "handler", b"void (*handler(int number))(int);"),
    ("function", "marked", b'int marked(void) {\n  return 1 +\n# 7 "a.c"\n  2;\n}'),
    ("function", "invalid", b"int invalid(void) {\n  int x = ;\n  if (x { return 1 }\n}"),
    ("function", "exported", b"API int exported(void) {}"),
    ("prototype", "inlined", b"static INLINE point *inlined(int x);"),
    ("function", "called", b"static void CALL called(int x) {}"),
    ("assertion", "", b'_Static_assert(sizeof(int) == 4, "size");'),
    ("function", "make", b"/* } */\nstatic struct point make(int32_t x) {\n  if (x == '}') { x++; } // {\n}"),
]


def test_declarations_are_named_and_keep_their_text():
    found = split_declarations(b"\n\n".join(text for _, _, text in DECLARATIONS) + b"\n")
    assert [declaration[:3] for declaration in found] == DECLARATIONS
    assert [declaration.line for declaration in found[:4]] == [1, 3, 6, 10]


@pytest.mark.parametrize("code", [b"int f(void) {\n  return 1;", b"int x;\nstatic in"])
def test_code_that_is_cut_off_is_truncated(code):
    with pytest.raises(UnreadableError) as raised:
        split_declarations(code)
    assert raised.value.truncated


def test_a_function_that_returns_a_pointer_to_an_array_ends_its_dump():
    assert split_declarations(b"int (*rows(void))[3] { return 0; }\n")[0][:2] == ("function", "rows")


def test_every_cut_inside_a_declaration_is_truncated():
    for kind, _, text in DECLARATIONS:
        for end in range(text.find(b"*/\n") + 4, 0 if kind.startswith("#") else len(text)):
            with pytest.raises(UnreadableError, match="ends inside"):
                split_declarations(b"int x;\n" + text[:end])


def test_a_stray_brace_is_refused():
    with pytest.raises(UnreadableError, match="closes nothing"):
        split_declarations(b"int x;}\nint y;")
