import shutil
from pathlib import Path

import pytest

CORPUS = Path(__file__).parents[3] / "corpus/c"
PHASES = ("preprocess", "compile", "run")

pytestmark = pytest.mark.skipif(not (shutil.which("gcc") and shutil.which("tcc")), reason="needs gcc and tcc")


@pytest.fixture
def c_project(project):
    shutil.copytree(CORPUS, project.root, dirs_exist_ok=True)
    return project


def test_gcc_and_tcc_agree_and_each_refusal_starts_at_its_phase(c_project):
    run = c_project.check()
    assert run.status == 0, run.output
    expected = {}
    for path in CORPUS.rglob("*.c"):
        refused_from = PHASES.index(path.name.split("_")[0]) if path.parent.name == "refused" else len(PHASES)
        for index, phase in enumerate(PHASES):
            expected[f"{path.relative_to(CORPUS)}::{phase}"] = (
                "agree" if index < refused_from else "both-reject"
            )
    assert run.verdicts() == expected
    assert not list(c_project.root.rglob("*.o"))


@pytest.mark.parametrize(
    ("under_tcc", "under_gcc", "verdicts"),
    [
        ("f ( 1 , 2 )", "f(1,2)", ("agree", "agree", "agree")),
        ("1 - -1", "1 --1", ("diverge", "diverge", "diverge")),
        ('sizeof "a  b" > 0', 'sizeof "a b" > 0', ("diverge", "agree", "agree")),
        ("3", "4", ("diverge", "agree", "diverge")),
    ],
)
def test_only_layout_is_forgiven(c_project, under_tcc, under_gcc, verdicts):
    choice = f"#ifdef __TINYC__\n{under_tcc}\n#else\n{under_gcc}\n#endif"
    c_project.write(
        "one.c", f"int f(int a, int b) {{ return a; }}\nint main(void) {{ return\n{choice}\n; }}\n"
    )
    found = c_project.check("one.c").verdicts()
    assert tuple(found[f"one.c::{phase}"] for phase in PHASES) == verdicts


def test_an_option_that_neither_knows_is_not_a_refusal(c_project):
    run = c_project.check("programs/structs.c", "--reference", "gcc --bogus", "--candidate", "tcc --bogus")
    assert run.status == 2
    assert set(run.verdicts().values()) == {"error"}
