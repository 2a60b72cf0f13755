"""What runtimes print when a program dies in them, and the forms of diagnostics. It is all data.

Patterns match from the start of a line, and none can match inside the message of a located diagnostic.
A group `file` is the file that a frame names: the frame shows no crash if that is the compiled program.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Runtime:
    name: str
    crash: tuple[str, ...] = ()  # shows that it died
    not_started: tuple[str, ...] = ()  # shows that it never found what it was to run
    # The groups `kind` and `function` of the crash. Of several matches, the last counts.
    place: str = ""


_NO_DIAGNOSTIC = r"(?!error\b|[^:\n]+:\d+:(?:\d+:)? )"

RUNTIMES = (
    Runtime(
        "Python",
        crash=(r"^Traceback \(most recent call last\):", r'^  File "(?P<file>.*\.py)", line \d+'),
        not_started=(r"^\S*python[\d.]*: (can't open file|No module named|Error while finding module)",),
        place=r'^  File ".*", line \d+, in (?P<function>\S+)\n(?:(?!  File ") .*\n)*(?P<kind>[\w.]+)(?::|$)',
    ),
    Runtime(
        "Ruby",
        crash=(rf"^{_NO_DIAGNOSTIC}\S.*:\d+:in [`'].*$",),
        not_started=(r"^\S*ruby[\d.]*: .* \(LoadError\)$",),
        # Where the stack runs out is chance, so that crash has no function.
        place=r"\A(?s:.*?):\d+:in [`'](?:[^'\n]+(?=': .*\(SystemStackError\)$)|(?P<function>[^'\n]+))': "
        r"(?s:.{0,4000}?)\((?P<kind>[A-Z][\w:]*)\)$",
    ),
    Runtime("Rust", crash=(r"^thread '.*' .*panicked at",)),
    Runtime("Go", crash=(r"^(panic|fatal error): .*\n(.*\n){0,3}goroutine \d+",)),
    Runtime(
        "Java",
        crash=(r"^Exception in thread ", r"^\tat [\w$./<>]+\((?P<file>[\w$]+\.\w+):\d+\)$"),
        not_started=(r"^Error: (Could not find or load main class|Unable to access jarfile) ",),
    ),
    Runtime(
        "Node",
        crash=(r"^    at .*:\d+:\d+\)?$", r"^Node\.js v\d+\."),
        not_started=(r"^Error: Cannot find module ",),
    ),
    Runtime(
        "Perl",
        # `die` with a diagnostic is a refusal.
        crash=(rf"^{_NO_DIAGNOSTIC}.* at (?P<file>.+\.p[lm]) line \d+(, <\S*> \w+ \d+)?\.\s*\Z",),
        not_started=(r"^Can't open perl script ",),
    ),
    Runtime("Lua", crash=(r"^stack traceback:$",)),
    Runtime("OCaml", crash=(r"^Fatal error: exception ",)),
    Runtime(".NET", crash=(r"^Unhandled [Ee]xception[.:]",)),
    Runtime(
        "shell",
        crash=(
            r"^([^:\n]+: line \d+: +\d+ |(?!(?i:error):)[\w./-]+: )?"
            r"(Segmentation fault|Aborted|Killed|Bus error)($|: \d+| +\(core dumped\)|  )",
        ),
        not_started=(
            r"^cannot run .*: ",
            r"^\S*(sh|env): (\d+: |line \d+: )?"
            r"(cannot open |.*: (No such file|(command )?not found|Permission denied))",
            r"^(?P<file>[^:\n]+): (line )?\d+: (exec: )?.*: (command )?not found$",
        ),
    ),
    Runtime(
        "native",
        crash=(r"^==\d+==ERROR: \w+Sanitizer",),
        not_started=(r"^\S+: error while loading shared libraries: ", r"^dyld(\[\d+\])?: "),
    ),
)

# The group names the fault.
SANITIZER_REPORTS = (
    r"^==\d+== ?(?:ERROR|WARNING): (\w+Sanitizer: [a-zA-Z-]+)",
    r"^WARNING: (ThreadSanitizer: [a-z ]+[a-z])",
    # A language's own run-time errors can look like UBSan's, so these need a C file or UBSan's own words.
    r"^[^:\n]+\.(?:c|h|cc|cpp):\d+:\d+: (runtime error:(?: [a-z]+)*)",
    r"^[^:\n]+(?::\d+)*: (?=runtime error: (?:signed integer overflow: |shift exponent "
    r"|left shift of |negation of |division of |load of |store to |member access within |applying "
    r"|null pointer passed |index \S+ out of bounds for type |execution reached |\S+ is outside the range ))"
    r"(runtime error:(?: [a-z]+)*)",
)

# What follows a file's name to give a line of it: a.c:3, a.ts(3,1), "a.py", line 3, a.sh: 3, a.pl line 3.
LINE_NUMBER = r"""["']?(?:[:(] ?|[,:]? line )(?P<line>\d+)"""
# The opening of an error that has no position: "error: ...", "cc: error: ...", "error[E1]: ...".
ERROR_LABEL = r"^(?:\S+: )?error\b"
# An error in whatever form: "a.c:1: error: ...", "a.ts(1,2): error TS1: ...", "Syntax error at line 3".
ANY_ERROR = r"^(?:\S[^:\n]*(?::\d+)*: )?(?i:(?:[a-z]+ )?error)\b"
# A line of an excerpt, "  3 | text", and what points at the line above it.
GUTTER = r"[ >]*\d* +\|"
CARET = r"[\s|~-]*\^[\s^~-]*$"
