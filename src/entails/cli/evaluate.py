"""`entails eval`: the table of its subcommands."""

import typer

from entails.cli import senses

app = typer.Typer(help="Score a method on labelled data.", rich_markup_mode=None)
app.command("senses")(senses.evaluate)
