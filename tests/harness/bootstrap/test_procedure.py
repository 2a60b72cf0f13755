import hashlib
import re

import pytest
from self_hosting import SOURCE, STAGE0, bootstrap, set_up

# Stage 2 counts lines backwards, which only a diagnostic shows.
from phasediff.bootstrap import behaviour
from phasediff.suite.check import check

WRONG_PLUS = ('return "+"', 'return "-"')


def built(project):
    files = (project.root / "build").glob("stage*")
    return sorted(path.name for path in files)


def test_a_sound_compiler_is_verified_and_each_stage_is_described(project):
    run = bootstrap(set_up(project), "--keep-c", "--json", "report.json")
    assert run.status == 0, run.output
    assert run.verdicts() == {"atc.at::bootstrap": "agree"}
    assert "they agree in 2 comparisons" in run.output
    for stage in (1, 2, 3):
        code = (project.root / f"build/stage{stage}.c").read_bytes()
        size = (project.root / f"build/stage{stage}/atc").stat().st_size
        facts = f"{size:,} bytes  C {len(code):,} bytes  sha256 {hashlib.sha256(code).hexdigest()[:16]}"
        assert re.search(rf"stage {stage}  [\d.]+ s  build/stage{stage}/atc, {facts}", run.output)


@pytest.mark.parametrize(
    ("options", "stages"), [(["--stage", "1"], ["stage1"]), (["--no-verify"], ["stage1", "stage2", "stage3"])]
)
def test_building_alone_does_not_claim_to_have_verified(project, options, stages):
    run = bootstrap(set_up(project, WRONG_PLUS), *options, "--json", "report.json")
    assert (run.status, built(project)) == (0, stages)
    assert "the fixed point was not checked" in run.output
    assert run.verdicts() == {"atc.at::bootstrap": "skipped"}


def test_stopping_at_stage_2_still_compares_it_with_stage_1(project):
    run = bootstrap(set_up(project, WRONG_PLUS), "--stage", "2")
    assert run.status == 1
    assert "miscompiled: line_after" in run.output
    assert built(project) == ["stage1", "stage1.c", "stage2", "stage2.c"]


def test_verify_only_replaces_nothing_and_trusts_nothing_stale(project):
    set_up(project)
    assert "no stages 1 and 2 to verify" in bootstrap(project, "--verify-only").output
    bootstrap(project, "--no-verify", "--keep-c")
    before = (project.root / "build/stage2/atc").stat()
    assert bootstrap(project, "--verify-only").output.endswith("bootstrap verified\n")
    assert (project.root / "build/stage2/atc").stat().st_ino == before.st_ino

    project.write("atc.at", SOURCE + "int added;\n")
    stale = bootstrap(project, "--verify-only")
    assert stale.status == 2
    assert "today's source" in stale.output

    kept = project.root / "build/stage3.c"
    kept.write_text(kept.read_text().replace("line + 1", "line + 2"))
    edited = bootstrap(project, "--verify-only")
    assert edited.status == 1
    assert "1 C function differs:\n    line_after" in edited.output

    for record, complaint in (("{", "is damaged"), ('{"version": 2}', "another version")):
        project.write("build/bootstrap.json", record)
        assert complaint in bootstrap(project, "--verify-only").output


def test_verify_only_names_the_miscompiled_function_too(project):
    bootstrap(set_up(project, WRONG_PLUS), "--no-verify")
    assert "miscompiled: line_after" in bootstrap(project, "--verify-only").output


def test_the_test_command_runs_on_stage_2(project):
    project.script("suite", 'echo "$1" >> tested')
    run = bootstrap(set_up(project, table='test = "./suite {compiler}"'))
    assert run.status == 0, run.output
    assert (project.root / "tested").read_text() == f"{project.root}/build/stage2/atc\n"


def test_self_test_runs_the_command_without_verification(project):
    project.script("suite", "echo 3 tests failed; exit 1")
    run = bootstrap(set_up(project, table='test = "./suite {compiler}"'), "--stage", "1", "--self-test")
    assert run.status == 1
    assert "the project's tests fail on stage 1" in run.output
    assert "3 tests failed" in run.output


def test_self_test_without_a_command_compares_with_the_reference(project):
    set_up(project)
    run = bootstrap(project, "--stage", "1", "--self-test")
    assert run.status == 1
    assert "only the candidate rejects it" in run.output  # sed refuses nothing
    (project.root / "cases/invalid.at").unlink()
    assert bootstrap(project, "--stage", "1", "--self-test").status == 0


def test_a_test_command_cannot_start_another_bootstrap(project):
    set_up(project, table='test = "{python} -m phasediff bootstrap --bootstrap {compiler}"')
    run = bootstrap(project, "--stage", "1", "--self-test")
    assert run.status == 1
    assert "must not start another bootstrap" in run.output


def test_a_crash_of_both_stages_fails_unless_the_ledger_knows_it(project):
    set_up(project, ("            return 1;", "            abort();"))
    run = bootstrap(project)
    assert run.status == 1
    assert "stage 1 itself fails on the corpus" in run.output
    assert project.phasediff("accept", "--candidate", "build/stage1/atc").status == 0
    assert "fail alike on 1 known gap" in bootstrap(project).output


@pytest.mark.parametrize(("second", "is_alike"), [("SEGV", True), ("ILL", False)])
def test_stages_that_crash_in_different_ways_do_not_fail_alike(project, second, is_alike):
    project.set_up({"a.src": "(A)"}, reference="kill -s SEGV $$", candidate=f"kill -s {second} $$")
    (result,) = check(project.config()).results
    assert behaviour._fail_alike(result) is is_alike


def test_a_corpus_that_is_all_skipped_is_no_pass(project):
    run = bootstrap(set_up(project, table='[[skip]]\nfiles = ["cases"]'))
    assert run.status == 2
    assert "compared on nothing" in run.output


def test_a_corpus_that_both_stages_refuse_is_no_pass(project):
    (set_up(project).root / "cases/valid.at").unlink()
    run = bootstrap(project)
    assert run.status == 2
    assert "translate compared nothing" in run.output


def test_no_cache_or_scratch_file_reaches_the_next_stage(project):
    places = 'for place in "$XDG_CACHE_HOME" "$TMPDIR" .; do'
    project.script(
        "wrapper", f'{places} [ -e "$place/seen" ] && exit 1; touch "$place/seen"; done\nexec "$@"'
    )
    run = bootstrap(set_up(project, table='command = "./wrapper {compiler}"'), "--no-verify")
    assert run.status == 0, run.output


def test_cc_and_the_profile_reach_the_c_compiler(project):
    logger = project.script("logging cc", f'echo "$2" >> "{project.root}/calls"; exec cc "$@"')
    run = bootstrap(set_up(project), "--stage", "1", "--profile", "release", env={"CC": str(logger)})
    assert run.status == 0, run.output
    assert (project.root / "calls").read_text() == "-O2\n"
    missing = bootstrap(project, env={"CC": "no-such-cc -g"})
    assert missing.status == 2
    assert "the C compiler is missing: 'no-such-cc'" in missing.output


def test_a_compiler_without_c_is_held_to_the_same_executable(project):
    """Each stage is a shell script that copies its source, built by a whole command."""
    set_up(project, build="sh build.sh {compiler} {out}", stage0='cat "$1"')
    project.write("build.sh", '"$1" atc.at > "$2" && chmod +x "$2"')
    project.write("atc.at", '#!/bin/sh\ncat "$1"\n')
    assert "stages 2 and 3 have the same executable" in bootstrap(project).output

    project.write("atc.at", '#!/bin/sh\ncat "$1"\necho "echo \'# again\'"\n')
    run = bootstrap(project)
    assert run.status == 1
    assert "no fixed point" in run.output
    assert "there is no C for one of them" in run.output


@pytest.mark.parametrize(
    ("stage0", "complaint"),
    [
        ("echo 'error: no' >&2; exit 1", "stage 0 rejects the compiler's source"),
        ("kill -SEGV $$", "stage 0 crashes on the compiler's source (SIGSEGV)"),
        ("true", "succeeded with empty output"),
        (
            f"{STAGE0} | sed 's/line + 1/line + absent/'",
            "stage 0 emits C that does not compile, in line_after",
        ),
    ],
)
def test_a_stage_0_that_fails_is_named(project, stage0, complaint):
    run = bootstrap(set_up(project, stage0=stage0))
    assert run.status == 1
    assert complaint in run.output
    assert not (project.root / "build/stage1/atc").exists()


def test_what_a_compiler_says_stays_text(project):
    run = bootstrap(set_up(project, stage0=r"printf '\033[2J\n::error::x\n' >&2; exit 1"))
    assert r"\x1b[2J" in run.output
    assert "::error::" not in run.output
