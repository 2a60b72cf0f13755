from pathlib import Path

import click

from phasediff.errors import PhasediffError
from phasediff_oracles.milktea.planted import BUGS, plant


@click.command()
@click.option("--list", "list_bugs", is_flag=True, help="Show every bug, with its phase.")
@click.argument("words", nargs=-1, metavar="NAME... DIR")
def main(list_bugs: bool, words: tuple[str, ...]) -> None:
    """Plant bugs in the copy of the self-hosted compiler in DIR, making one if DIR is absent or empty."""
    if list_bugs:
        width = max(map(len, BUGS))
        for bug in BUGS.values():
            note = " Miscompiles the compiler itself." if bug.miscompiles_itself else ""
            click.echo(f"{bug.name:<{width}}  {bug.phase:<6}  {bug.description}{note}")
        return
    if len(words) < 2:
        raise click.UsageError("give at least one NAME and a DIR, or --list")
    *names, directory = words
    try:
        plant(names, Path(directory))
    except PhasediffError as error:
        raise click.UsageError(str(error)) from error
    for name in names:
        click.echo(f"planted {name} in {Path(directory, BUGS[name].file)}")


if __name__ == "__main__":
    main()
