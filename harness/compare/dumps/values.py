"""JSON has several spellings for one string, and for one number."""

from __future__ import annotations

import json
import re
from collections.abc import Callable

_NUMBER = re.compile(rb"(-?)(\d+)(?:\.(\d+))?(?:[eE]([-+]?)0*(\d{1,18}))?")


def canonical_string(atom: bytes) -> bytes:
    """The decoded text, in quotes. Any other atom is left alone."""
    if b"\\" not in atom:
        return atom
    try:
        text: str = json.loads(atom.decode(errors="surrogateescape"), strict=False)
        return b'"%b"' % text.encode(errors="surrogatepass")
    except json.JSONDecodeError:
        return b"malformed " + atom


def canonical_value(atom: bytes) -> bytes:
    """Numbers stay digits, so that none is rounded to equal another. -0 is not 0."""
    number = _NUMBER.fullmatch(atom)
    if not number:
        return canonical_string(atom)
    sign, whole, fraction, exponent_sign, exponent = number.groups(b"")
    digits = (whole + fraction).lstrip(b"0")
    significant = digits.rstrip(b"0")
    power = int(exponent_sign + (exponent or b"0")) - len(fraction) + len(digits) - len(significant)
    return b"%b%be%d" % (sign, significant or b"0", power if significant else 0)


def on_decoded(rewrite: Callable[[bytes], bytes]) -> Callable[[bytes], bytes]:
    """A rewrite of the inside of a string that sees its text, whichever escapes spell it."""

    def rewritten(inside: bytes) -> bytes:
        decoded = canonical_string(b'"%b"' % inside)
        if b"\\" not in inside or not decoded.startswith(b'"'):
            return rewrite(inside)
        text = rewrite(decoded[1:-1])
        return inside if text == decoded[1:-1] else text.replace(b"\\", b"\\\\").replace(b'"', b'\\"')

    return rewritten
