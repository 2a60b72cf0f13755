"""Modes that need real compilers or a project's hooks."""

import pytest

TEXT_PHASE = '[phases.print]\nargs = "print {file}"\n'
CONFTEST = """
def same_words(outputs):
    fold = bytes.lower if outputs.options["fold"] else bytes
    if b"forgetful" in outputs.source:
        return None
    if b"faulty" in outputs.source:
        return 1 / 0
    return [] if fold(outputs.reference) == fold(outputs.candidate) else ["the words differ"]

def pytest_phasediff_comparisons():
    return {"same-words": same_words}
"""


def results(finished):
    return {result["file"].removeprefix("cases/"): result for result in finished.report["results"]}


def test_round_trip(project):
    programs = {"stable.src": "a\n", "growing.src": "x\n", "unreadable.src": "y\n"}
    candidate = 'if grep -q z "$2"; then echo "bad letter" >&2; exit 1; fi; sed "s/x/x x/; s/y/z/" "$2"'
    project.set_up(programs, candidate=candidate, phases=TEXT_PHASE + 'compare = "round-trip"')
    found = results(project.check())
    assert (found["stable.src"]["verdict"], found["stable.src"]["comparison"]) == ("agree", "round-trip")
    assert found["growing.src"]["summary"] == "candidate's round trip: `word` is extra"
    assert found["unreadable.src"]["summary"] == "candidate cannot read its own output: bad letter"


@pytest.mark.parametrize("command", ["check", "pytest"])
def test_a_mode_from_conftest_works_under_pytest_and_in_the_command(project, command):
    programs = {f"{word}.src": word for word in ("same", "other", "forgetful", "faulty")}
    phases = TEXT_PHASE + 'compare = "same-words"\noptions = { fold = true }'
    project.set_up(programs, candidate='sed s/other/else/ "$2" | tr a-z A-Z', phases=phases)
    project.write("conftest.py", CONFTEST)
    finished = (
        project.check("-n", "2") if command == "check" else project.pytest("--phasediff-json=report.json")
    )
    found = results(finished)
    assert (found["same.src"]["verdict"], found["same.src"]["comparison"]) == (
        "agree",
        "same-words (fold True)",
    )
    assert (found["other.src"]["verdict"], found["other.src"]["summary"]) == ("diverge", "the words differ")
    assert found["forgetful.src"]["verdict"] == found["faulty.src"]["verdict"] == "error"
    assert "ZeroDivisionError" in found["faulty.src"]["summary"]


def test_a_conftest_that_cannot_load_is_named(project):
    project.set_up({"a.src": "a"}, phases=TEXT_PHASE + 'compare = "same-words"')
    project.write("conftest.py", "import absent_module")
    finished = project.check()
    assert finished.status == 2
    assert "conftest.py: ModuleNotFoundError" in finished.output and "Traceback" not in finished.output
