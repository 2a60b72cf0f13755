"""Names that are safe to use in C."""

import re

from phasediff_oracles.milktea.stage0.vocabulary import words

RESERVED = words(
    "alignas alignof asm auto bool break case char const constexpr continue default do double else enum "
    "errno extern false float for goto if inline int linux long main nullptr register restrict return "
    "short signed sizeof static static_assert stderr stdin stdout struct switch thread_local true "
    "typedef typeof union unix unsigned void volatile while"
)


def escape(name: str) -> str:
    """Adds "_" to keywords and to whatever might be a macro, a header's type or one of our own names."""
    risky = name[0].isupper() or name.startswith(("_", "mt_")) or name.endswith(("_", "_t"))
    return name + "_" if risky or name in RESERVED else name


def qualify(module_name: str, name: str) -> str:
    prefix = re.sub(r"[^A-Za-z0-9]", "_", module_name)
    return f"{prefix}_{name}" if prefix[:1].isalpha() else f"module_{prefix}_{name}"


def claim(name: str, taken: set[str], outer: set[str]) -> str:
    """The name, numbered if it is already in use."""
    candidate = escape(name)
    number = 1
    while candidate in taken or candidate in outer:
        number += 1
        candidate = escape(f"{name}_{number}")
    taken.add(candidate)
    return candidate
