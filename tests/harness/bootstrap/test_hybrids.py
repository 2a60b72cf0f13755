"""Real faults in a real compiler, and what the bootstrap says about each."""

from self_hosting import STAGE0, bootstrap, set_up

WRONG_PLUS = ('return "+"', 'return "-"')
WRONG_MINUS = ('return "-"', 'return "*"')
WRONG_LESS = ('return "<"', 'return "<="')
# Changes the text of is_at_sign, and not what it does.
HARMLESS = ('return "&&"', 'return "&"')


def failure(project, *edits, **options):
    run = bootstrap(set_up(project, *edits, **options), "--json", "report.json")
    assert run.status == 1, run.output
    (result,) = run.report["results"]
    assert f"FAILED: {result['summary']}" in run.output
    return result["summary"], run.output


def test_a_miscompiled_compiler_that_reaches_the_fixed_point(project):
    title, output = failure(project, WRONG_PLUS, HARMLESS)
    assert "stages 2 and 3 have the same C" in output
    assert title.startswith("stage 2 differs from stage 1 on the corpus")
    assert title.endswith("miscompiled: line_after")
    assert "Bisecting 2 differing functions" in output
    assert output.index(">     return line + 1;") < output.index(">     return line - 1;")


def test_a_broken_fixed_point_names_the_functions_that_differ_and_the_one_at_fault(project):
    title, output = failure(project, WRONG_LESS, HARMLESS)
    assert title == "no fixed point: stages 2 and 3 have different C; miscompiled: padding"
    assert "4 C functions differ:\n    line_after\n    is_at_sign\n    padding\n    check_sanity" in output
    assert "1 other declaration differs:\n    variable first_line" in output


def test_a_stage_2_that_crashes(project):
    title, output = failure(project, WRONG_MINUS, HARMLESS)
    assert title == "stage 2 crashes on the compiler's source (SIGABRT); miscompiled: check_sanity"
    assert "from stage 1 cures it" in output


def test_a_stage_2_that_hangs(project):
    spin = ("if (2 @m 2) abort();", "while (2 @m 2) pause();")
    title, _ = failure(project, WRONG_MINUS, spin, table="timeout = 3")
    assert title == "stage 2 hangs on the compiler's source; miscompiled: check_sanity"


def test_of_two_faults_the_one_that_stage_2_showed_is_followed(project):
    title, output = failure(project, WRONG_MINUS, WRONG_LESS)
    assert title.endswith("(SIGABRT); miscompiled: check_sanity")
    assert "uncovers another fault" in output


def test_a_fault_that_needs_two_functions(project):
    both = ("if (2 @m 2) abort();", "if (2 @m 2 && line_after(1) == 0) abort();")
    title, _ = failure(project, WRONG_MINUS, WRONG_PLUS, HARMLESS, both)
    assert title.endswith("miscompiled: check_sanity, line_after")


def test_a_miscompiled_variable(project):
    title, _ = failure(project, ('return "/"', 'return "%"'), HARMLESS)
    assert title.endswith("miscompiled: variable first_line")


def test_a_fault_that_only_the_projects_tests_find(project):
    project.script("suite", '"$1" cases/invalid.at 2>&1 | grep "line 3"')
    title, _ = failure(
        project, WRONG_PLUS, top='exclude = ["cases/invalid.at"]', table='test = "./suite {compiler}"'
    )
    assert title == "the project's tests fail on stage 2, and pass on stage 1; miscompiled: line_after"


def test_c_in_another_style_cannot_be_mixed(project):
    title, output = failure(project, WRONG_PLUS, stage0=f"{STAGE0} | sed 's/file/stream/g'")
    assert "miscompiled" not in title
    assert "cannot be mixed" in output


def test_truncated_output(project):
    cut = ("putchar(character);", "static int room = 900; if (room-- > 0) putchar(character);")
    title, _ = failure(project, cut)
    assert title.startswith("stage 1 emits truncated C: it stops")


def test_output_that_varies(project):
    stamp = ("    return 0;", '    printf("int stamp(void) { return %d; }\\n", getpid());\n    return 0;')
    title, output = failure(project, stamp)
    assert title.startswith("stage 1 is not deterministic")
    assert "1 C function differs:\n    stamp" in output
