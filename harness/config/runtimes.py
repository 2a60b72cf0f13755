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
    # Each opens a report, which runs to the next. The group `kind` says what went wrong.
    headings: tuple[str, ...] = ()
    # One frame of a report, which may be its heading. Groups: `function`, `file`, `line`, `column`.
    frames: tuple[str, ...] = ()
    # Found in a frame that fails on its caller's behalf, so that the caller is the place.
    library: str = "(?!)"
    kind: str = "exception"  # where the heading has none
    innermost_last: bool = False
    first_counts: bool = False  # of several reports. Otherwise the last does
    titles_line: bool = True  # False where stored cause ids name only the function


_NO_DIAGNOSTIC = r"(?!error\b|[^:\n]+:\d+:(?:\d+:)? )"
_POSITION = r"(?P<file>[^\n]+?):(?P<line>\d+)(?::(?P<column>\d+))?"
_GIVES_UP = r"(?i:assert\w*|fail\w*|fatal\w*|panic\w*|unreachable|abort|bug)\b"
_RUBY_FRAME = r"(?P<file>\S.*?):(?P<line>\d+):in [`'](?P<function>[^'\n]+)'"
_RUST_KINDS = (
    r"index out of bounds|not yet implemented|not implemented|attempt to [a-z ]+[a-z]|assertion"
    r"|called `\w+::\w+\(\)`|internal error: entered unreachable code"
)
# A language's own run-time errors can look like UBSan's, so these need a C file or UBSan's own words.
_UNDEFINED = (
    r"^[^:\n]+\.(?:c|h|cc|cpp):\d+:\d+: (?P<kind>runtime error:(?: [a-z]+)*)",
    r"^[^:\n]+(?::\d+)*: (?=runtime error: (?:signed integer overflow: |shift exponent "
    r"|left shift of |negation of |division of |load of |store to |member access within |applying "
    r"|null pointer passed |index \S+ out of bounds for type |execution reached |\S+ is outside the range ))"
    r"(?P<kind>runtime error:(?: [a-z]+)*)",
)
_SANITIZED = (
    r"^==\d+== ?(?:ERROR|WARNING): (?P<kind>\w+Sanitizer: [a-zA-Z-]+)",
    r"^WARNING: (?P<kind>ThreadSanitizer: [a-z ]+[a-z])",
)
SANITIZER_REPORTS = (*_SANITIZED, *_UNDEFINED)
# A signal that a shell, a driver or a handler turned into an exit status. No setting turns these off.
SIGNALLED = (
    r"^(?:[^:\n]+: line \d+: +\d+ (?:Aborted|Killed|Illegal instruction|Floating point exception)"
    r"|(?:[^:\n]+: line \d+: +\d+ )?(?:Segmentation fault|Bus error)(?:$|: \d+|  )"
    r"|[A-Z][a-z/ ]+ \(core dumped\))",
    r"^\w+Sanitizer:DEADLYSIGNAL$",
    r"^\[signal SIG[A-Z]+: ",
    r"^#  SIG[A-Z]+ \(0x\w+\) at pc=",
    r"^\S+: (?:(?:fatal|internal compiler) error: [\w ]+ signal terminated program "
    r"|error: .* command failed due to signal)",
    r"^[^:\n]+(?::\d+)*: internal compiler error: (?:Segmentation fault|Aborted|Bus error)$",
)
# How a shell words a signal. Its exit status alone could be a program's own.
SHELL_SIGNAL_WORDS = (
    r"Segmentation fault|Bus error|Illegal instruction"
    r"|(?:^|\d )(?:Aborted|Abort trap|Killed|Floating point exception|Trace/breakpoint trap)(?:$|[ :])"
)
# Where the stack runs out is chance, so the place of such a crash is the recursion.
STACK_OVERFLOW = r"RecursionError|RangeError: Maximum call stack|(?i:stack[ _-]?overflow)"

RUNTIMES = (
    Runtime(
        "Python",
        crash=(r"^Traceback \(most recent call last\):", r'^  File "(?P<file>.*\.py)", line \d+'),
        not_started=(r"^\S*python[\d.]*: (can't open file|No module named|Error while finding module)",),
        headings=(
            r"^Traceback \(most recent call last\):\n(?=(?: .*\n)*(?P<kind>[\w.]+)(?::|$))",
            r"^  \+ Exception Group Traceback (?=.*\n(?:  \|  .*\n)*  \| (?P<kind>[\w.]+))",
        ),
        frames=(r'^  (?:\|   )?File "(?P<file>.*)", line (?P<line>\d+), in (?P<function>\S+)$',),
        library=r'/python3[\d.]*/(?!site-packages|dist-packages)|"<frozen ',
        innermost_last=True,
        titles_line=False,
    ),
    Runtime(
        "Ruby",
        crash=(rf"^{_NO_DIAGNOSTIC}\S.*:\d+:in [`'].*$",),
        not_started=(r"^\S*ruby[\d.]*: .* \(LoadError\)$",),
        headings=(r"^(?=\S.*:\d+:in [`'].*': (?s:.{0,4000}?)\((?P<kind>[A-Z][\w:]*)\)$)",),
        frames=(rf"^{_RUBY_FRAME}:", rf"^\tfrom {_RUBY_FRAME}$"),
        library=r":in (?:'(?:Kernel|Integer|Float|String|Array|Hash|IO|File)[#.]"
        r"|`(?:fetch|Integer|Float|\W+)')",
        first_counts=True,
        titles_line=False,
    ),
    Runtime(
        "Rust",
        crash=(r"^thread '.*' .*panicked at",),
        headings=(
            rf"^thread '.*' .*panicked at (?=(?:'|.*\n)(?P<kind>{_RUST_KINDS}))?",
            r"^fatal runtime error: (?P<kind>stack overflow)",
        ),
        # Not its backtrace, which comes and goes with RUST_BACKTRACE.
        frames=(rf"^thread '.*' .*panicked at (?:'(?s:.*?)', )?{_POSITION}:?$",),
        kind="panic",
        first_counts=True,
    ),
    Runtime(
        "Go",
        crash=(
            r"^(panic|fatal error): .*\n(.*\n){0,3}(goroutine \d+|runtime stack:)",
            r"^goroutine \d+ .*\[running.*\]:$",  # below a longer message, or a panic that was caught
        ),
        headings=(
            r"^fatal error: (?P<kind>[a-z ]+[a-z])(?=.*\n(.*\n){0,3}(goroutine \d+|runtime stack:))",
            r"^panic: (?P<kind>runtime error:(?: [a-z]+)+|interface conversion|assignment to .* nil map)?",
            r"^goroutine \d+ .*\[running\]:(?=\nruntime/debug\.Stack)",
        ),
        # A deferred function that panics again stands above the frame that panicked first.
        frames=(
            r"^(?:\S*/)?(?P<function>\S+)\(.*\)\n\t(?P<file>.+):(?P<line>\d+)\b(?!.*\n(?:.+\n){0,8}panic\()",
        ),
        library=r"^(?:runtime|internal|strings|strconv|bytes|reflect|regexp|slices|sync|log|math)[./]"
        rf"|^(?:\S+\.)?{_GIVES_UP}\(",
        kind="panic",
        first_counts=True,
    ),
    Runtime(
        "Java",
        crash=(r"^Exception in thread ", r"^\tat [\w$./<>]+\((?P<file>[\w$]+\.\w+):\d+\)$"),
        not_started=(r"^Error: (Could not find or load main class|Unable to access jarfile) ",),
        headings=(
            r'^(?:Exception in thread ".*?" |Caused by: )(?:[\w$]+\.)*(?P<kind>[\w$]+)',
            r"^(?:[\w$]+\.)+(?P<kind>[\w$]*(?:Error|Exception))(?=(?::.*)?\n\tat )",
        ),
        frames=(
            r"^\tat (?:\S*/)?(?:[\w$]+\.)*(?P<function>[\w$]+\.[\w$<>-]+)"
            r"\((?P<file>[^:)]+)(?::(?P<line>\d+))?\)",
        ),
        library=rf"^\tat (?:\S*/)?(?:java|jdk|sun|kotlin|scala)\.|\.{_GIVES_UP}\(",
    ),
    Runtime(
        "Node",
        crash=(r"^    at .*:\d+:\d+\)?$", r"^Node\.js v\d+\."),
        not_started=(r"^Error: Cannot find module ",),
        headings=(
            # A thrown string has no frames, only the line that is quoted.
            r"^(?=(?:file:)?/.*:\d+\n.*\n\s*\^)",
            r"^(?P<kind>\w*(?:Error|Exception)|\w+(?= \[\w*Error\]))(?: \[\w+\])?"
            r"(?=(?::.*)?\n(?:.*\n){0,20}?    at )",
        ),
        frames=(
            r"^(?P<file>(?:file:)?/.*):(?P<line>\d+)(?=\n.*\n\s*\^)",
            rf"^    at (?:async )?(?:(?:Object\.<anonymous>|(?P<function>[^(/\n]+?)) \()?"
            rf"{_POSITION}\)?(?: {{)?$",
        ),
        library=rf"[ (]node:|[ .]{_GIVES_UP} \(",
    ),
    Runtime(
        "Perl",
        # `die` with a diagnostic is a refusal.
        crash=(rf"^{_NO_DIAGNOSTIC}.* at (?P<file>.+\.p[lm]) line \d+(, <\S*> \w+ \d+)?\.\s*\Z",),
        not_started=(r"^Can't open perl script ",),
    ),
    Runtime(
        "Lua",
        crash=(r"^stack traceback:$",),
        headings=(r"^stack traceback:$",),
        frames=(r"^\t(?P<file>[^\n\[]+?):(?P<line>\d+): in (?:\w+ '(?P<function>.+)')?",),
        kind="error",
    ),
    Runtime(
        "OCaml",
        crash=(r"^Fatal error: exception ",),
        headings=(r"^Fatal error: exception (?:File .*: (?=Assertion|Pattern))?(?P<kind>[\w.]+)",),
        frames=(
            r'^Fatal error: exception (?:\w+_failure\(|File )"(?P<file>.+?)", (?:line )?(?P<line>\d+)',
            r"^(?:Raised at|Raised by primitive operation at|Called from) (?:(?P<function>\S+) in )?"
            r'file "(?P<file>.+?)"(?: \(inlined\))?, lines? (?P<line>\d+)',
        ),
        library=r" Stdlib[._]",
    ),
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
        "sanitizer",
        headings=(
            r"^==\d+==ERROR: (?P<kind>\w+Sanitizer: (?:attempting [\w-]+|detected memory leaks))",
            *_SANITIZED,
        ),
        frames=(
            r"^ +#\d+ (?:0x\w+ in )?(?P<function>(?:\(anonymous namespace\))?[^\s(]+)"
            r"(?:.*? (?P<file>\S+?):(?P<line>\d+))?",
        ),
        library=r"san(?:itizer)?[_/.]|compiler-rt|/libc\.so|sysdeps/|/include/c\+\+/"
        r"| (?:__\w+|operator (?:new|delete)\S*|(?:m|c|re)alloc|free|mem(?:cpy|move|set|cmp)"
        r"|str(?:n?(?:len|cpy|cmp|cat|dup)|r?chr)|v?[sf]?n?printf\w*|f?puts)[ (]",
        first_counts=True,
    ),
    Runtime("UBSan", headings=_UNDEFINED, frames=(rf"^{_POSITION}: runtime error: ",), first_counts=True),
    Runtime(
        "C",  # assertions as glibc, macOS and musl word them, and LLVM's
        headings=(
            r"^.*:\d+: .*: (?P<kind>Assertion [`'].*') failed\.$",
            r"^(?P<kind>Assertion failed: .*?)(?:, function | \(\S+: \S+: \d+\)$)",
            r"^(?P<kind>UNREACHABLE) executed",
        ),
        frames=(
            r"^(?:.*?: )?(?P<file>[^:\n]+):(?P<line>\d+): (?:[^(\n]*[ *&])?"
            r"(?P<function>[^\s(]+?)(?:\(.*)?: Assertion ",
            r"^Assertion failed: .*, function (?P<function>.+), file (?P<file>.+), line (?P<line>\d+)\.$",
            r"^Assertion failed: .* \((?P<file>\S+): (?P<function>\S+): (?P<line>\d+)\)$",
            rf"^UNREACHABLE executed at {_POSITION}!$",
        ),
    ),
    Runtime(
        "native",  # C++ and the C library say why they abort, but not where
        crash=(r"^==\d+==ERROR: \w+Sanitizer",),
        headings=(
            r"^terminate called after throwing an instance of '(?P<kind>.+)'$",
            r"^libc\+\+abi\S*: terminating \w+ .*?exception of type (?P<kind>\w+(?:::\w+)*)",
            r"^\*\*\* (?P<kind>[a-z ]+ detected) \*\*\*",
        ),
        not_started=(r"^\S+: error while loading shared libraries: ", r"^dyld(\[\d+\])?: "),
    ),
)

# Ruby leaves out most of a long stack, so its recursion cannot be told.
PLACELESS = ("SystemStackError",)
# The end of a crash's title that changes when lines are added above the place.
LINE_IN_TITLE = r"(crashes: .* at [^:]+)(?::\d+)+$"

# What follows a file's name to give a line of it: a.c:3, a.ts(3,1), "a.py", line 3, a.sh: 3, a.pl line 3.
LINE_NUMBER = r"""["']?(?:[:(] ?|[,:]? line )(?P<line>\d+)"""
# The opening of an error that has no position: "error: ...", "cc: error: ...", "error[E1]: ...".
ERROR_LABEL = r"^(?:\S+: )?error\b"
# An error in whatever form: "a.c:1: error: ...", "a.ts(1,2): error TS1: ...", "Syntax error at line 3".
ANY_ERROR = r"^(?:\S[^:\n]*(?::\d+)*: )?(?i:(?:[a-z]+ )?error)\b"
# A line of an excerpt, "  3 | text", and what points at the line above it.
GUTTER = r"[ >]*\d* +\|"
EXCERPT = r"\s|\d+ +[|+~-]|\.\.\.( |$)"  # how any line of one starts
CARET = r"[\s|~-]*\^[\s^~-]*$"

_SEVERITY = r"(?P<severity>(?:fatal )?error|warning|note|hint)"
_CODED = r"(?P<severity>(?:fatal )?error|warning|note|message|suggestion)(?: (?P<code>[A-Za-z]+\d+))?"
_AT = r"(?P<path>(?:[A-Za-z]:(?=[\\/])|file:)?[^\n:]+):(?P<line>\d+)"
GNU_DIAGNOSTIC = (
    rf"^(?!.*\d: (?:error|warning)\[\w+\]: ){_AT}:(?:(?P<column>\d+):)? (?:{_SEVERITY}: )?"
    r"(?P<message>.*?)(?: \[(?P<code>-W[^\]]+)\])?$"
)
# The groups of a diagnostic, and its other forms. One may take two lines.
DIAGNOSTIC_GROUPS = ("severity", "code", "path", "line", "column", "message")
OTHER_DIAGNOSTICS = (
    # rustc, and its short form
    rf"^{_SEVERITY}(?:\[(?P<code>[^\]]+)\])?: (?P<message>.*)\n"
    r" *--> (?P<path>.+?):(?P<line>\d+):(?P<column>\d+)$",
    rf"^{_AT}:(?P<column>\d+): {_SEVERITY}\[(?P<code>\w+)\]: (?P<message>.*)$",
    # tsc and MSVC, and tsc --pretty
    rf"^(?P<path>\S.*?)\((?P<line>\d+)(?:,(?P<column>\d+))?(?:,\d+,\d+)?\) ?: {_CODED} ?: (?P<message>.*)$",
    rf"^{_AT}:(?P<column>\d+) - {_CODED}: (?P<message>.*)$",
    # GNU with a range or a dot before the column, with the tool's name first, or with a colon in the path
    r"^(?:[\w+-]+: ?(?=[./<]))?(?P<path>\S.*?):(?P<line>\d+)(?:[:.](?P<column>\d+))?(?:-[\d.]+)?: "
    rf"{_SEVERITY}: (?P<message>.*)$",
)
# What only counts, introduces or advertises diagnostics.
TOTALS = (
    r"(\d+ warnings? and )?\d+ (error|warning)s?( generated\.)?$|\S.*: (In function .*|At top level):$|"
    r"error: aborting due to |warning: \d+ warnings? emitted$|Found \d+ errors?(\.| in )"
    r"|For more information about (this|an) error, try |Some errors have detailed explanations: "
)
# A warning with its excerpt: rustc's, then any other. What follows the label of an error is its message.
WARNINGS = (
    r"^warning\b.*\n *--> .*\n(?:(?: |\d+ +[|+~-]|\.\.\.|help: |note: ).*\n)*\n?"
    r"|^warning: \d+ warnings? emitted\n+",
    r"^((?=\S)(?:(?!\berror(?: \w+|\[\w+\])?: ).)*?(?:: |(?<=\d) - ))?(warning|note|hint)\b.*\n( .*\n)*",
)
