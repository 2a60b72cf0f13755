import re

from projects import Project

from phasediff_oracles.milktea.demo import lay_out

SUGGESTION = re.compile(r"In `(.*?)`, change `(.*?)` to `(.*?)`")


def test_the_demo_passes_and_shows_the_bug_that_its_readme_suggests(project):
    run = project.phasediff("demo", "tea shop", "--phase", "lex", "--json", "report.json")
    assert run.status == 0, run.output
    verdicts = run.verdicts()
    assert verdicts["selfhost/main.mt::lex"] == verdicts["corpus/core/hello.mt::lex"] == "agree"
    assert "cd 'tea shop'" in run.output

    demo = Project(project.root / "tea shop")
    file, old, new = SUGGESTION.search((demo.root / "README.md").read_text()).groups()
    demo.write(file, (demo.root / file).read_text().replace(old, new))
    broken = demo.check("corpus/core/precedence_arithmetic.mt", "--phase", "parse")
    assert broken.status == 1
    assert "a - b - c" in broken.output


def test_each_suggested_edit_has_one_place(tmp_path):
    lay_out(tmp_path)
    suggestions = SUGGESTION.findall((tmp_path / "README.md").read_text())
    assert [(tmp_path / file).read_text().count(old) for file, old, _ in suggestions] == [1, 1]


def test_nothing_is_written_into_a_directory_in_use(project):
    project.write("mine/notes.txt", "keep")
    project.write("earlier/phasediff.toml", "")
    for args, complaint in (
        (["mine"], "not an empty directory"),
        (["mine/notes.txt"], "not an empty directory"),
        (["earlier"], "cd earlier && phasediff check"),
        (["new", "--language", "c"], "no bundled compilers"),
    ):
        run = project.phasediff("demo", *args)
        assert run.status == 2
        assert complaint in run.output
    assert len(list(project.root.rglob("*"))) == 4
