"""The error that reaches a user as one message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class PhasediffError(Exception):
    """The comparison cannot be made; the message says why. Commands exit with status 2."""


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """A complaint about a name that is not among the valid ones, pointing at the nearest."""
    choices = list(dict.fromkeys(valid))
    complaint = f"unknown {what} {name!r}"
    if not choices:
        return complaint
    nearest = get_close_matches(name, choices, n=1, cutoff=0.4)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else "."
    return f"{complaint}{hint} Valid: {', '.join(choices)}"
