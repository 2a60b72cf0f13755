"""Features and hazards follow what the reference does with the witnesses."""

import pytest

from phasediff.campaign.following import follow_compiler
from phasediff.campaign.start import make_plan
from phasediff.trial.witnesses import lacking_features
from phasediff_oracles.milktea.generator import GENERATOR, MTC_0_3_FEATURES

# It gets right the plain program, `const-division`, `slices` and one of three witnesses of `evaluated-twice`.
# `check` still refuses the witness of `annotated-let`, which builds.
COMPILER = """
for word; do case $word in *.mt) file=$word;; esac; done
echo $1 >> '{root}/calls'
case "$1 $(cat "$file")" in
check*"of: annotated-let"*) echo "error[sema/error]: no" >&2; exit 1;;
*"of: annotated-let"*) printed=true;;
*"of: const-division"*) printed="echo -3";;
*"of: slices"*) printed="echo 2";;
*"Bug: Vector arithmetic"*) printed="echo 0";;
*"Witness of"*) echo "error[sema/error]: no" >&2; exit 1;;
*) printed="cat '{root}/plain'";;
esac
if [ $1 = build ]; then printf '#!/bin/sh\\n%s\\n' "$printed" > "$4"; chmod +x "$4"; else echo "(done)"; fi
"""
LACKING = sorted(GENERATOR.features - MTC_0_3_FEATURES - {"slices"})


@pytest.fixture
def scripted(project):
    project.script("mtc", COMPILER.format(root=project.root))
    project.write("plain", GENERATOR.sample(0, frozenset()).expected.stdout)
    project.write("calls", "")
    project.write("phasediff.toml", 'language = "milktea"\n[reference]\ncommand = "./mtc"\n')
    return project


def calls(project):
    return len((project.root / "calls").read_text().splitlines())


def follow(project, seconds=3600, phases=("check", "run")):
    return follow_compiler(make_plan(project.config(), phases, ("valid",), False), seconds)


def test_a_campaign_lifts_only_hazards_whose_witnesses_all_pass_and_asks_once(scripted):
    hurried, lines = follow(scripted, seconds=0)
    assert not hurried.lifted and f"{len(GENERATOR.hazards)} hazards kept untried" in lines[-1]
    plan, lines = follow(scripted)
    assert plan.lifted == {"const-division"} and "const-division" not in plan.all_hazards
    assert plan.make_sources().allowed == MTC_0_3_FEATURES | {"slices", "const-division"}
    before = calls(scripted)
    assert follow(scripted, seconds=0)[1] == lines and calls(scripted) == before > 0

    options = ("--phase", "check", "--phase", "run", "-n", 1, "--no-steering")
    output = scripted.phasediff("fuzz", *options, "--time", "0.01s").output
    assert "hazards lifted, since the reference passes their witnesses: const-division\n" in output
    assert f"the reference fails their witnesses: {', '.join(LACKING)}\n" in output


def test_no_hazard_is_lifted_by_phases_that_run_nothing(scripted):
    assert not follow(scripted, phases=("check",))[0].lifted


def test_a_changed_reference_is_asked_again(scripted):
    assert lacking_features(scripted.config(), ()) == LACKING
    scripted.script("mtc", COMPILER.format(root=scripted.root).replace("echo 2", "echo 3"))
    assert "slices" in lacking_features(scripted.config(), ())


@pytest.mark.parametrize(
    "sides",
    [
        '[reference]\ncommand = "./mtc"\nfeatures = ["all"]',
        '[candidate]\ncommand = "./mtc"',
        '[reference]\ncommand = "./broken"',
        '[reference]\ncommand = "./missing"',
    ],
)
def test_no_feature_is_left_out_for_a_declaration_a_candidate_or_a_broken_reference(scripted, sides):
    scripted.script("broken", 'echo "error[sema/error]: no" >&2; exit 1')
    scripted.write("phasediff.toml", f'language = "milktea"\n{sides}\n')
    assert lacking_features(scripted.config(), ()) == []


def test_generate_and_pytest_follow_the_reference(scripted):
    output = scripted.phasediff("generate", "--count", 1, "--seed", 1).output
    assert f"their witnesses: {', '.join(LACKING)}\n" in output
    recipe = (scripted.root / "generated/program_0001.mt").read_text().splitlines()[-1]
    assert "recipe" in recipe and not any(f'"{name}"' in recipe for name in LACKING)
    output = scripted.pytest("--fuzz", 1, "--fuzz-source", "valid", "--phase", "check").output
    assert f"their witnesses: {', '.join(LACKING)}\n" in output
