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
