"""What a phase is, and how [phases.NAME] tables change a profile's own phases."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from phasediff.config.comparison import COMPARISON_KEYS, Comparison, read_comparison
from phasediff.config.keys import (
    FLAG,
    PATTERNS,
    SECONDS,
    TABLES,
    TEXT,
    Words,
    choice,
    count,
    keys_of,
    number,
    template,
)
from phasediff.config.table import Table
from phasediff.errors import unknown

# "run" compares both streams and the exit status of `execute` or, without one, of the call itself.
FORMATS = ("sexpr", "json", "tree", "text", "c", "diagnostics", "run")

# {file} the program; {out} a path in the scratch directory; {roots} as a word of its own, each module
# root behind the language's flag; {project} the configuration's directory; {python} this interpreter.
PLACEHOLDERS = ("file", "out", "roots", "project", "python")
COMMAND = template(PLACEHOLDERS)
# {dir} the program's directory; {flags} as a word of its own, the program's own flags.
_CALL = template((*PLACEHOLDERS, "dir", "flags"))


@dataclass(frozen=True)
class Rule:
    """One declared normalisation; normalise.py says where it applies."""

    name: Annotated[str, TEXT("What reports call the rule; its pattern by default")]
    pattern: Annotated[str, PATTERNS("A Python regular expression; ^ and $ match at each line")]
    replace: Annotated[str, TEXT("What each match becomes")] = ""
    field: Annotated[str | None, TEXT("Change only the values of this field of a tree")] = None

    def pattern_for(self, directories: Iterable[bytes]) -> bytes:
        """The pattern, in which {dir} is any of these. The first {dir} is the group `dir`."""
        any_of = b"|".join(map(re.escape, sorted(directories, key=len, reverse=True))) or b"(?!)"
        pattern = self.pattern.encode().replace(b"{dir}", b"(?P<dir>%s)" % any_of, 1)
        return pattern.replace(b"{dir}", b"(?:%s)" % any_of)


def _read_rule(table: Table) -> Rule:
    given = table.read(keys_of(Rule))
    if len(given.get("pattern", ())) != 1:
        raise table.error("pattern", "must be one regular expression")
    [pattern] = given.pop("pattern")
    rule = Rule(given.pop("name", "") or pattern, pattern, **given)
    try:
        compiled = re.compile(rule.pattern_for([b"/a", b"/a/b"]))
    except re.error as error:
        raise table.error("pattern", f"cannot hold {{dir}} there: {error.msg}") from None
    try:
        compiled.sub(rule.replace.encode(), b"")
    except (re.error, IndexError) as error:
        raise table.error("replace", str(error)) from None
    return rule


@dataclass(frozen=True)
class Call:
    """How one side is run in one phase. Without `execute`, a call that names {out} leaves its dump there."""

    args: Annotated[Words, _CALL("The arguments after the command; they must include {file}")]
    execute: Annotated[Words | None, _CALL("Run after a successful call; its output is compared")] = None
    command: Annotated[Words | None, COMMAND("The compiler for this phase, instead of the side's")] = None
    cwd: Annotated[str, TEXT("Where to run, such as {dir}, instead of an empty directory")] = ""

    @property
    def takes_flags(self) -> bool:
        return "{flags}" in (*self.args, *(self.execute or ()))

    def __repr__(self) -> str:
        """Saved reports hold its digest, so what is not set adds nothing."""
        cwd = f", cwd={self.cwd!r}" if self.cwd else ""
        return f"Call(args={self.args!r}, execute={self.execute!r}, command={self.command!r}{cwd})"


@dataclass(frozen=True)
class Phase:
    name: str
    call: Call
    format: Annotated[str, choice(FORMATS)("How the output is read, to explain a difference")] = "text"
    comparison: Comparison = field(default_factory=Comparison)
    normalise: Annotated[
        tuple[Rule, ...], TABLES("Rules that rewrite both outputs, after the profile's", inside=keys_of(Rule))
    ] = ()
    allow_empty: Annotated[bool, FLAG("True lets two empty outputs agree")] = False
    warnings: Annotated[bool, FLAG("False leaves warnings and hints out of diagnostics")] = True
    messages: Annotated[bool, FLAG("False makes any two rejections the same")] = True
    stderr: Annotated[bool, FLAG("False ignores the standard error of a program that is run")] = True
    timeout: Annotated[float | None, SECONDS("Seconds for one call, instead of the top level's")] = None
    min_programs: Annotated[int, count()("Fail if fewer programs are compared")] = 0
    min_parity: Annotated[float, number(most=100)("Fail if fewer than this percentage agree")] = 0.0
    # Not in the repr, whose digest saved reports hold.
    expect_rejections: Annotated[bool, FLAG("True lets the phase pass if every program is refused")] = field(
        default=False, repr=False
    )
    disassemble: Annotated[
        Words,
        template(("out", "project", "python"))("Prints a binary {out} as text, to explain a difference"),
    ] = field(default=(), repr=False)
    exit_status: Annotated[bool, FLAG("False ignores the exit status, but not a signal")] = field(
        default=True, repr=False
    )
    ordered: Annotated[bool, FLAG("False lets diagnostics come in any order")] = field(
        default=True, repr=False
    )
    default_crash_patterns: Annotated[bool, FLAG("False leaves only signals and `crash_patterns`")] = field(
        default=True, repr=False
    )

    @property
    def loosenings(self) -> tuple[str, ...]:
        strict = {
            "exit status ignored": self.exit_status,
            "diagnostics in any order": self.ordered,
            "no default crash patterns": self.default_crash_patterns,
        }
        return tuple(loosening for loosening, holds in strict.items() if not holds)

    def describe(self) -> str:
        """How it is compared, as reports state it."""
        return ", ".join((self.comparison.describe(), *self.loosenings))


_ENABLED = FLAG("False removes the phase", default=True)
_SHARED_CALL_KEYS = keys_of(Call, without="command")
PHASE_KEYS = {"enabled": _ENABLED, **_SHARED_CALL_KEYS, **COMPARISON_KEYS, **keys_of(Phase)}


def read_phases(tables: Table, profile: tuple[Phase, ...]) -> tuple[Phase, ...]:
    """The profile's phases in its order, then any new ones in the order written."""
    phases = {phase.name: phase for phase in profile}
    for name in tables.data:
        table = tables.table(name)
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name):
            raise tables.error(name, "a phase's name is a letter, then letters, digits, '-' or '_'")
        if name not in phases:
            if profile and "args" not in table.data:
                raise tables.error(name, f"{unknown('phase', name, phases)}. A new phase needs `args`.")
            silence_is_normal = table.data.get("format") == "diagnostics"
            phases[name] = Phase(name, Call(("{file}",)), allow_empty=silence_is_normal)
        enabled = table.get(_ENABLED, "enabled", _ENABLED.default)
        phases[name] = _read_phase(table, phases[name])
        if not enabled:
            del phases[name]
    return tuple(phases.values())


def read_calls(tables: Table, phases: tuple[Phase, ...]) -> dict[str, Call]:
    """One side's own way to run some phases."""
    shared = {phase.name: phase.call for phase in phases}
    calls = {}
    for name in tables.data:
        if name not in shared:
            raise tables.error(name, unknown("phase", name, shared))
        table = tables.table(name)
        calls[name] = _changed_call(table, shared[name], table.read(keys_of(Call)))
    return calls


def read_template(table: Table, key: str, default: Words | None) -> Words | None:
    """A command's words, whose placeholders are all known."""
    words: Words | None = table.get(COMMAND, key, default)
    return words


def _changed_call(table: Table, default: Call, given: dict[str, Any]) -> Call:
    call = replace(replace(default, command=None), **given)
    if not any("{file}" in word for word in call.args):
        raise table.error("args", "must pass {file} to the compiler, or every program would compare alike")
    if any("{flags}" in word and word != "{flags}" for word in (*call.args, *(call.execute or ()))):
        raise table.error("args", "{flags} must be a word of its own")
    return replace(call, execute=call.execute or None)


def _read_phase(table: Table, default: Phase) -> Phase:
    call = _changed_call(table, default.call, table.read(_SHARED_CALL_KEYS, finish=False))
    comparison = read_comparison(table, default.comparison)
    given = table.read(keys_of(Phase))
    if call.execute and given.setdefault("format", "run") != "run":
        raise table.error("format", "must be 'run' in a phase that has `execute`")
    given["normalise"] = (*default.normalise, *map(_read_rule, given.get("normalise", ())))
    return replace(default, call=call, comparison=comparison, **given)
