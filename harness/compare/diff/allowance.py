"""The differences that one entry allows, as one word of bounded length.

`2:k3Xa9,Pq07b` lists a short mark for each. Past MOST_LISTED, `480:all-9f2c41d07be35a16` is one digest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from string import ascii_letters, digits

MOST_LISTED = 50
PATTERN = r"\d{1,18}:(?:all-[0-9a-f]{16}|(?:[0-9A-Za-z]{5}(?:,[0-9A-Za-z]{5})*)?)"
_ALPHABET = digits + ascii_letters
_ALL = "all-"


def spelt(marks: Sequence[int]) -> str:
    if len(marks) > MOST_LISTED:
        return f"{len(marks)}:{_ALL}{sum(marks) % 2**64:016x}"
    return _listing(["".join(_ALPHABET[mark // 62**at % 62] for at in range(5)) for mark in marks])


def allows(accepted: str, found: str) -> bool:
    """A digest cannot tell fewer differences from others, so it allows only its own."""
    return accepted == found or (bool(found) and _listed(found) <= _listed(accepted))


def overlap(first: str, second: str) -> bool:
    return bool(_listed(first) & _listed(second))


def common(first: str, second: str) -> str:
    """What both allow. An empty word, from version 1, allows anything."""
    if first == second or not first or not second:
        return first or second
    return _listing([each for each in (_listed(first) & _listed(second)).elements() if _ALL not in each])


def change(accepted: str, found: str) -> str:
    """How the differences found go beyond those accepted."""
    before, now = (int(word.partition(":")[0] or 0) for word in (accepted, found))
    if _ALL in accepted + found:
        return f"{now:,} now against {before:,}, too many to tell apart"
    return f"{(_listed(found) - _listed(accepted)).total():,} of {now:,} not accepted"


def _listed(word: str) -> Counter[str]:
    return Counter(filter(None, word.partition(":")[2].split(",")))


def _listing(marks: list[str]) -> str:
    return f"{len(marks)}:{','.join(sorted(marks))}"
