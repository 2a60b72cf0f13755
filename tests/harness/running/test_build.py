import pytest
from calls import calling

from phasediff.errors import PhasediffError

BUILD = "echo built >> builds; touch src/object.o; cp src/compiler out/compiler"
DECLARED = 'build = "sh make.sh"\nsources = ["src/compiler"]'


@pytest.fixture
def buildable(project):
    project.script("src/compiler", 'cat "$2" 2>/dev/null || echo first')
    project.write("make.sh", BUILD)
    return project


def builds(project):
    return (project.root / "builds").read_text().count("built")


def one_run(project, side=DECLARED):
    with calling(project, "out/compiler", side=side) as caller:
        return caller.run().stdout


def test_it_builds_again_only_when_something_changed(buildable, observed):
    assert [one_run(buildable), one_run(buildable), builds(buildable)] == [b"first\n", b"first\n", 1]
    buildable.script("src/compiler", "echo second")
    assert [one_run(buildable), builds(buildable)] == [b"second\n", 2]
    (buildable.root / "out/compiler").unlink()
    assert [one_run(buildable), builds(buildable)] == [b"second\n", 3]
    buildable.write("make.sh", BUILD + " # edited")
    assert [one_run(buildable), one_run(buildable), builds(buildable)] == [b"second\n", b"second\n", 4]


def test_what_a_build_read_or_wrote_counts_without_being_declared(buildable, observed):
    buildable.write("make.sh", "echo built >> builds; cat src/compiler table > out/real")
    buildable.script("out/compiler", 'exec sh "$(dirname "$0")/real"')
    side = 'build = "sh make.sh"'
    buildable.write("table", "")
    assert [one_run(buildable, side), one_run(buildable, side), builds(buildable)] == [b"first\n"] * 2 + [1]
    buildable.write("table", "echo more")
    assert one_run(buildable, side) == b"first\nmore\n"
    buildable.write("out/real", "echo built by hand")
    assert [one_run(buildable, side), builds(buildable)] == [b"first\nmore\n", 3]


def test_where_reads_cannot_be_observed_every_run_builds(buildable, unobserved):
    for _ in range(2):
        one_run(buildable)
    assert builds(buildable) == 2


def test_a_failed_build_shows_its_output_and_the_old_compiler_is_not_used(buildable):
    one_run(buildable)
    buildable.write("make.sh", "echo 'line 3: type error'; exit 2")
    for _ in range(2):
        with pytest.raises(PhasediffError, match=r"build failed \(exit 2\): sh make.sh\nline 3: type error"):
            one_run(buildable)


def test_a_source_that_the_command_also_names_is_built_after_an_edit(project, observed):
    project.write("compiler.sh", "echo first")
    side = 'build = ["sh", "-c", "echo built >> builds"]\nsources = ["compiler.sh"]'
    for text in ("echo first", "echo first", "echo second"):
        project.write("compiler.sh", text)
        with calling(project, "sh compiler.sh", side=side) as caller:
            caller.run()
    assert builds(project) == 2


@pytest.mark.parametrize(
    ("command", "sources"),
    [(("pytest", "-n", "2"), ""), (("phasediff", "check", "-n", "2"), 'sources = ["src"]')],
)
def test_workers_build_once_between_them(buildable, command, sources):
    buildable.set_up({f"{number}.src": "(a)" for number in range(4)})
    configuration = (buildable.root / "phasediff.toml").read_text()
    built = f'"out/compiler"\nbuild = "sh make.sh"\n{sources}'
    buildable.write("phasediff.toml", configuration.replace('"./candidate"', built))
    finished = getattr(buildable, command[0])(*command[1:])
    assert finished.status == 0, finished.output
    assert builds(buildable) == 1
