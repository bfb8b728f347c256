"""`python -m anygame_samples.styles`: make a look from a style, or a quick picture of it."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click
from rich.progress import Progress

from anygame_cli._options import overwrite_option
from anygame_samples.finished.style import open_style, style_names
from anygame_samples.styles import recipe, roster
from anygame_samples.styles.proofs import PROOFS
from anygame_sdk.errors import AnygameError
from anygame_sdk.looks.format.store import load_look
from anygame_sdk.outputs import claim, whole_file

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("name", type=click.Choice(style_names()))
@click.argument("only", nargs=-1)
@click.option(
    "-o", "out", type=_FILE, help="The look, or with --proof the picture.  [default: NAME.look or .png]"
)
@click.option("--proof", type=click.Choice(list(PROOFS)), help="Draw these, or ONLY some, and make no look.")
@click.option("--network", type=_FILE, help="Keep this look's network, and redo only the art.")
@click.option("--steps", type=click.IntRange(20), default=3000, show_default=True, help="Of training.")
@overwrite_option
def main(
    name: str,
    only: tuple[str, ...],
    out: Path | None,
    proof: str | None,
    network: Path | None,
    steps: int,
    overwrite: bool,
) -> None:
    """Make the look of the style NAME. Needs the gl and train extras."""
    out = out or Path(f"{name}.{'png' if proof else 'look'}")
    if only and not proof:
        raise click.UsageError("A look holds the whole style. To see a part of it, add --proof.")
    if not out.parent.is_dir() or (proof and out.suffix != ".png"):
        raise click.UsageError(f"Cannot write {out}. Use a folder that exists, and .png for a proof.")
    try:
        with claim(out, overwrite=overwrite), whole_file(out) as scratch:
            if proof:
                PROOFS[proof](name, only).save(scratch, "PNG")
            else:
                _make(name, scratch, network, steps)
    except AnygameError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB).")


def _make(name: str, out: Path, network: Path | None, steps: int) -> None:
    missing = roster.missing(open_style(name))
    if materials := [material for material in missing if material not in roster.KINDS]:
        raise click.ClickException(f"The {name} style needs surfaces for: {', '.join(materials)}.")
    if missing:
        click.echo(f"Warning: no model plays {', '.join(missing)}.", err=True)
    trained = load_look(network) if network else None
    if trained and list(trained.materials) != [*roster.FLOORS, *roster.WALLS]:
        raise click.ClickException(f"{network} was not made by this recipe. Leave out --network.")
    with Progress() as bar:
        task = bar.add_task("Painting tiles", total=1)

        def progress(stage: str, share: float) -> None:
            bar.update(task, description=stage, completed=share)

        look = replace(recipe.paint_scenery(name, trained), subjects=recipe.make_subjects(name, progress))
        recipe.save(look if trained else recipe.train_scenery(look, steps, progress), out)


if __name__ == "__main__":
    main()
