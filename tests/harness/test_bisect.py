import os
import subprocess

import pytest
from campaigns import WRONG_OPERATOR
from projects import ECHO, PHASES, Project

from phasediff.bisect import bisect as run_bisect
from phasediff.bisect import find_history
from phasediff.config.sample import Sample
from phasediff.errors import PhasediffError

SETTINGS = f"""
[reference]
command = "./reference"
[candidate]
command = "build/compiler"
build = "sh build.sh"
{PHASES}"""
BUILD = "grep -q broken compiler.sh && exit 1\n[ -e build/compiler ] || install compiler.sh build/compiler"
BROKEN = "# broken"


def git(project, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *identity, *words], cwd=project.root, text=True).strip()


def history(project, *compilers):
    git(project, "init", "--quiet")
    project.script("reference", ECHO)
    project.write("phasediff.toml", SETTINGS)
    project.write("build.sh", BUILD)
    project.write(".gitignore", "report.json\n")
    commits = []
    for number, compiler in enumerate(compilers):
        project.script("compiler.sh", f"# version {number}\n{compiler}")
        git(project, "add", ".")
        git(project, "commit", "--quiet", "-m", f"version {number}")
        commits.append(git(project, "rev-parse", "HEAD"))
    project.write("bug.src", "(plus :operator add)\n")
    return commits


def bisect(project, good, bad, *args):
    return project.phasediff(
        "bisect", "bug.src", "--good", good, "--bad", bad, "--json", "report.json", *args
    )


def test_it_finds_the_commit_past_broken_ones_and_leaves_the_checkout_alone(project):
    crash = "kill -SEGV $$"
    commits = history(project, ECHO, BROKEN, crash, BROKEN, ECHO, WRONG_OPERATOR, BROKEN, WRONG_OPERATOR)
    project.script("compiler.sh", "work in progress")
    looks = ("status --porcelain --branch", "worktree list", "for-each-ref", "diff")
    before = [git(project, *look.split()) for look in looks]

    finished = bisect(project, commits[0], "HEAD")
    assert (finished.status, finished.report["commit"]) == (0, commits[5]), finished.output
    assert f"{commits[5]} version 5" in finished.output
    assert {commits[3]} <= set(finished.report["skipped"]) <= {commits[index] for index in (1, 2, 3, 6)}
    assert [git(project, *look.split()) for look in looks] == before


def test_skipped_commits_just_before_the_bad_one_are_all_named(project):
    commits = history(project, ECHO, ECHO, "kill -SEGV $$", BROKEN, WRONG_OPERATOR)
    finished = bisect(project, commits[0], commits[4])
    assert (finished.status, finished.report["commit"]) == (1, None)
    assert set(finished.report["suspects"]) == set(commits[2:])


def test_a_good_end_on_a_branch_that_fixed_the_bug_is_refused(project):
    commits = history(project, ECHO, WRONG_OPERATOR, WRONG_OPERATOR)
    git(project, "checkout", "--quiet", "--detach", commits[1])
    project.script("compiler.sh", ECHO)
    git(project, "commit", "--quiet", "--all", "-m", "fix")
    finished = bisect(project, "HEAD", commits[2])
    assert (finished.status, "give an earlier --good" in finished.output) == (2, True), finished.output


def test_a_compiler_in_another_repository_is_found_by_its_path(project, tmp_path):
    commits = history(project, ECHO, "kill -SEGV $$", "kill -SEGV $$")
    settings = tmp_path / "elsewhere.toml"
    settings.write_text(PHASES)
    command = f"sh '{project.root}/compiler.sh'"
    finished = bisect(project, commits[0], commits[2], "--config", settings, "--reference", command)
    assert finished.report["commit"] == commits[1]


@pytest.mark.parametrize(
    ("good", "bad", "complaint"),
    [
        ("HEAD~4", "HEAD~3", "does not fail at --bad"),
        ("HEAD~2", "HEAD~1", "fails in the same way at --good"),
        ("HEAD~1", "HEAD~4", "--bad must come after --good"),
        ("HEAD~4", "HEAD", "build failed"),
        ("--all", "HEAD", "'--all' is no commit"),
    ],
)
def test_ends_that_are_not_as_stated_are_refused(project, good, bad, complaint):
    history(project, ECHO, ECHO, WRONG_OPERATOR, WRONG_OPERATOR, BROKEN)
    config, sample = project.config(), Sample({"bug.src": b"(plus :operator add)"}, "bug.src", "file")
    with pytest.raises(PhasediffError, match=complaint):
        run_bisect(config, find_history(config, good, bad, None, None), sample, report=print)
    assert len(git(project, "worktree", "list").splitlines()) == 1


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    repository = Project(tmp_path_factory.mktemp("beside") / "port")
    return repository, history(repository, ECHO, WRONG_OPERATOR, WRONG_OPERATOR)


@pytest.mark.parametrize(
    "candidate",
    [
        "command = '../port/compiler.sh'",
        "command = 'sh {project}/../port/./compiler.sh'",
        "command = './linked/compiler.sh'",
        "command = 'installed'",
        "command = './launcher'\nsources = ['../port/*.sh']",
        """command = '''sh -c '. "$PORT/compiler.sh"' sh'''\nenv.PORT = '{project}/linked'""",
        "command = 'compiler.sh'\nenv.PATH = '../port:/usr/bin:/bin'",
        "command = 'build/compiler'\nbuild = 'install ../port/compiler.sh build/compiler'",
        "command = 'build/compiler'\nbuild = 'sh make.sh'\nsources = ['linked']",
        "command = '../port/build/compiler'\nbuild = 'sh build.sh'",
    ],
)
def test_any_way_from_the_project_into_the_repository_is_followed(port, tmp_path, monkeypatch, candidate):
    repository, commits = port
    project = Project(repository.root.with_name(f"my {tmp_path.name}"))
    project.script("reference", ECHO)
    project.script("launcher", 'exec "$(dirname "$0")/../port/compiler.sh" "$@"')
    project.write("make.sh", 'cd linked && install compiler.sh "$OLDPWD/build/compiler"')
    own_build = project.write("build/compiler", "the user's")
    (project.root / "linked").symlink_to(repository.root)
    (repository.root / "build").mkdir(exist_ok=True)
    (tmp_path / "installed").symlink_to(repository.root / "compiler.sh")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    project.write("phasediff.toml", f"reference.command = './reference'\n[candidate]\n{candidate}\n{PHASES}")

    config, sample = project.config(), Sample({"bug.src": b"(plus :operator add)"}, "bug.src", "file")
    found = run_bisect(config, find_history(config, commits[0], "HEAD", None, None), sample, report=print)
    assert found.commits == (commits[1],)
    assert own_build.read_text() == "the user's"
    assert not any((repository.root / "build").iterdir())


def test_a_relative_search_path_in_the_repository_moves_with_it(project):
    commits = history(project, ECHO, WRONG_OPERATOR, WRONG_OPERATOR)
    side = "command = 'env compiler.sh'\nenv.PATH = '.:/usr/bin:/bin'"
    project.write("phasediff.toml", f"reference.command = './reference'\n[candidate]\n{side}\n{PHASES}")
    assert bisect(project, commits[0], "HEAD").report["commit"] == commits[1]


def test_a_crash_is_followed_as_commits_move_its_line(project):
    panics = "echo \"thread 'main' panicked at p.rs:{}:5:\" >&2; exit 101".format
    commits = history(project, ECHO, panics(12), panics(40))
    assert bisect(project, commits[0], commits[2]).report["commit"] == commits[1]
