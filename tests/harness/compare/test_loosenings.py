"""Each setting that loosens a phase lets through what it names, and nothing else."""

import pytest
from projects import ECHO

from phasediff.suite.check import check

FIRST, SECOND = "a.src:1:2: error: first\\n  1 | x\\n", "a.src:2:2: error: second\\na.src:1:1: note: here\\n"
TRACEBACK = 'Traceback (most recent call last):\\n  File "/c.py", line 4, in parse\\nKeyError: 17\\n'
NO_STATUS = "exit_status = false"
ANY_ORDER = 'format = "diagnostics"\nordered = false'
NO_PATTERNS = 'format = "run"\ndefault_crash_patterns = false'


def says(text, code=1):
    """Only about the corpus's program, so that it does not fail on everything."""
    return f"grep -q x \"$2\" || exit 0\nprintf '{text}' >&2; exit {code}"


def result_of(project, settings, reference, candidate, top=""):
    phases = f'[phases.p]\nargs = "p {{file}}"\n{settings}\n'
    (result,) = check(project.set_up({"a.src": "x\ny\n"}, reference, candidate, top, phases).config()).results
    return result


@pytest.mark.parametrize(
    ("settings", "reference", "candidate", "strict", "loose", "stated"),
    [
        (NO_STATUS, ECHO, f"{ECHO}; exit 3", "diverge", "agree", "exit status ignored"),
        (
            f'format = "diagnostics"\n{NO_STATUS}',
            says(FIRST, 2),
            says(FIRST, 0),
            "diverge",
            "agree",
            "status",
        ),
        (f'format = "run"\n{NO_STATUS}', ECHO, f"{ECHO}; exit 3", "diverge", "agree", "status"),
        (ANY_ORDER, says(FIRST + SECOND), says(SECOND + FIRST), "diverge", "both-reject", "in any order"),
        (NO_PATTERNS, says(TRACEBACK), says(TRACEBACK), "crash", "agree", "no default crash patterns"),
    ],
)
def test_it_passes_what_it_names_and_the_report_says_so(
    project, settings, reference, candidate, strict, loose, stated
):
    assert result_of(project, settings.rpartition("\n")[0], reference, candidate).verdict == strict
    result = result_of(project, settings, reference, candidate)
    assert result.verdict == loose
    assert stated in result.comparison


@pytest.mark.parametrize(
    ("settings", "reference", "candidate", "verdict"),
    [
        (NO_STATUS, ECHO, f"{ECHO}; kill -SEGV $$", "crash"),
        (NO_STATUS, ECHO, f"{ECHO}; {says(TRACEBACK)}", "crash"),
        (NO_STATUS, ECHO, "echo other; exit 1", "diverge"),
        (NO_STATUS, "echo no library; exit 1", "echo no library; exit 2", "crash"),
        (f'format = "diagnostics"\n{NO_STATUS}', "true", "exit 1", "diverge"),
        (f'format = "run"\n{NO_STATUS}', ECHO, f"{ECHO}; exit 139", "diverge"),
        (ANY_ORDER, says(FIRST + SECOND), says(SECOND + FIRST + FIRST), "diverge"),
        (ANY_ORDER, says(FIRST + SECOND), says(SECOND + "  1 | x\\n" + FIRST.split("  ")[0]), "diverge"),
        (NO_PATTERNS, "kill -SEGV $$", "kill -SEGV $$", "crash"),
        (NO_PATTERNS, says("Segmentation fault\\n"), says("Segmentation fault\\n"), "crash"),
        (NO_PATTERNS, says("BUG\\n"), says("BUG\\n"), "crash"),
        (NO_PATTERNS, f"printf '{TRACEBACK}' >&2; exit 1", f"printf '{TRACEBACK}' >&2; exit 1", "crash"),
    ],
)
def test_it_passes_nothing_else(project, settings, reference, candidate, verdict):
    result = result_of(project, settings, reference, candidate, top="crash_patterns = ['^BUG']")
    assert result.verdict == verdict
