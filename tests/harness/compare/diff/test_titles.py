import pytest

from phasediff.compare.diff.titles import generalise


@pytest.mark.parametrize(
    ("message", "general"),
    [
        ("unknown name total", "unknown name _"),
        ("unknown field app.shapes.Cup.weight", "unknown field _"),
        ("duplicate local count", "duplicate local _"),
        ("module not found: absent", "module not found: _"),
        ("cannot assign str to count: expected ptr[array[int, 2]]?", "cannot assign _ to _: expected _"),
        ("cannot assign to immutable count", "cannot assign to immutable _"),
        ("argument amount to twice expects Size, got str", "argument _ to _ expects _, got _"),
        ("function twice expects 2 arguments, got 1", "function _ expects N argument, got _"),
        ("geometry.area is private to module geometry", "_ is private to module _"),
        ("operator << requires integer operands", "operator _ requires integer operands"),
        (
            "\u2018total\u2019 undeclared (first use in this function)",
            "_ undeclared (first use in this function)",
        ),
        ("cannot open /tmp/x1/a.src: it isn't there", "cannot open _: it isn't there"),
        ("error[sema/error]: unused import 'io' -- /a b/c.mt:3:1", "error[sema/error]: unused import _"),
        ("expected ')' after call arguments", "expected ')' after call arguments"),
        ("return type mismatch: expected int, got bool", "return type mismatch: expected _, got _"),
        ("KeyError: 'node_7'", "KeyError: _"),
        ("ended by SIGSEGV at 0x7ffe10", "ended by SIGSEGV at N"),
        ("unsupported: format strings", "unsupported: format strings"),
        ("unsupported: 'variant' declarations", "unsupported: 'variant' declarations"),
    ],
)
def test_what_varies_is_taken_out(message, general):
    assert generalise(message) == general


def test_a_title_is_one_short_printable_line():
    title = generalise("bad \x1b[2J\0\n" + "word " * 100_000)
    assert title.isprintable() and len(title) <= 140
