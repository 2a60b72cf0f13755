"""`pytest --fuzz N`, through real pytest runs."""

from projects import ECHO
from shell_compilers import STAGE0, shell_project

LINES = {f"{name}.src": f"({name} 1 2)\n(other (3 4) 5)\n(last 6)\n" for name in "ab"}
# Only a mutant holds a number this long.
CRASHES = f'grep -q "[0-9][0-9][0-9]" "$2" && kill -SEGV $$; {ECHO}'


def test_the_programs_are_spread_over_the_workers(project):
    project.set_up(LINES, candidate=f'echo x >> "${{0%/*}}/calls"; {ECHO}')
    finished = project.pytest("-n", "2", "--fuzz", "21", "-m", "fuzz", "-v")
    assert finished.status == 0, finished.output
    assert "fuzzed 21 programs" in finished.output
    assert "PASSED fuzz::batch[0]" in finished.output and "PASSED fuzz::batch[1]" in finished.output
    assert len((project.root / "calls").read_text().split()) == 21


def test_a_failure_is_reduced_shown_replayed_first_and_forgotten_once_fixed(project):
    project.set_up(LINES, candidate=CRASHES)
    found = project.pytest("--fuzz", "100", "--fuzz-seed", "1", "--json", "report.json")
    assert found.status == 1
    assert "--fuzz found a failing program" in str(found.report)
    (program,) = project.root.glob(".phasediff/fuzz/*/*.src")
    assert len(program.read_text().strip()) == 3
    assert f"candidate crashes: SIGSEGV\n\n{program.read_text()}" in found.output
    assert found.output.count("reproduce: ") == 1

    replayed = project.pytest("--fuzz", "1", "-x", "-v")
    assert f"fuzz::replay[{program.parent.name}] FAILED" in replayed.output
    assert "PASSED" not in replayed.output

    project.script("candidate", ECHO)
    assert project.pytest("--fuzz", "1").status == 0
    assert not program.exists()


def test_a_cause_in_the_ledger_is_not_news(project):
    project.set_up({**LINES, "known.src": "(100)\n"}, candidate=CRASHES)
    project.phasediff("accept")
    assert project.pytest("--fuzz", "30", "--fuzz-seed", "1").status == 0


def test_one_compiler_and_no_corpus_are_enough(project):
    project.write(
        "phasediff.toml", f'language = "milktea"\n[reference]\ncommand = "{STAGE0}"\nfeatures = ["while"]\n'
    )
    finished = project.pytest("--fuzz", "4", "--fuzz-source", "valid", "--phase", "check")
    assert (finished.status, "fuzzed 4 programs" in finished.output) == (0, True), finished.output


def test_a_run_in_which_nothing_could_be_judged_does_not_pass(project):
    shell_project(project, 'refuse "unsupported: all" sema/unsupported', more='features = ["while"]')
    finished = project.pytest("--fuzz", "5", "--fuzz-source", "valid")
    assert (finished.status, "none of 5 programs could be judged" in finished.output) == (1, True)


def test_a_count_below_one_is_a_usage_error(project):
    finished = project.set_up(LINES).pytest("--fuzz", "0")
    assert (finished.status, "at least 1 program" in finished.output) == (4, True)
