"""The builds that vouch that a C program has no undefined behaviour, while it is reduced."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from phasediff.config.sample import BuildVariant
from phasediff.config.settings import Call, Side
from phasediff_oracles.c.variants import SANITIZERS, WITHOUT_LEAK_CHECK, build_and_run

Words = tuple[str, ...]

# What the sanitizers miss and a compiler can see. A cut easily makes each of these.
_ERRORS = (
    *("uninitialized", "return-type", "format", "sequence-point", "main", "incompatible-pointer-types"),
    *("implicit-function-declaration", "implicit-int", "int-conversion", "pointer-to-int-cast"),
)
_GCC = ("builtin-declaration-mismatch", "return-local-addr", "maybe-uninitialized")
_CLANG = ("incompatible-library-redeclaration", "return-stack-address", "sometimes-uninitialized")
# Before version 16, clang wants this too.
_ALLOW_ZERO = "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang"
# tcc, for one, takes the sanitizers' flags and does nothing with them.
_PROBE = """\
void __asan_init(void);
int main(void) { void (*volatile linked)(void) = __asan_init; return !linked; }
"""


@dataclass(frozen=True)
class Witness(BuildVariant):
    """Built by the side's own compiler if that has sanitizers, and otherwise by the system's."""

    minds_warnings: bool = False

    def call(self, ordinary: Call, side: Side, scratch: Path) -> Call:
        # With no such compiler the build fails, and `works_here` is asked why.
        command, strictness = _strict_compiler(side.command, side.base) or (("false",), ())
        args = (
            *_with_warnings(ordinary.args),
            *strictness,
            *self.args,
            *(() if self.minds_warnings else ("-w",)),
        )
        execute = (*WITHOUT_LEAK_CHECK, *(ordinary.execute or ()))
        return replace(ordinary, args=args, execute=execute, command=command)

    def works_here(self, side: Side) -> bool:
        return _strict_compiler(side.command, side.base) is not None


# Unset variables hold other values in each, so a program that reads one cannot do the same in both.
WITNESSES = (
    Witness("zeroed", ("-ftrivial-auto-var-init=zero",)),
    Witness("sanitized", (*SANITIZERS, "-ftrivial-auto-var-init=pattern")),
)
# gcc follows the flow of values only when it optimises.
LINT = Witness("warned", ("-O1",), minds_warnings=True)


def _with_warnings(words: Words) -> Words:
    return tuple(word for word in words if word != "-w")


@cache
def _strict_compiler(own: Words, directory: Path) -> tuple[Words, Words] | None:
    """A command that can build every witness, and the flags that make it strict."""
    meaning = tuple(
        word for word in own[1:] if word.startswith(("-D", "-U", "-std=", "-fsigned", "-funsigned"))
    )
    for command in (_with_warnings(own), ("gcc", *meaning), ("clang", *meaning)):
        for names, extra in ((_CLANG, ()), (_CLANG, (_ALLOW_ZERO,)), (_GCC, ())):  # gcc refuses clang's
            flags = (*(f"-Werror={name}" for name in (*_ERRORS, *names)), *extra)
            every_flag = (*flags, *(word for each in WITNESSES for word in each.args))
            if build_and_run((*command, *every_flag), _PROBE, directory).succeeded:
                return command, flags
    return None
