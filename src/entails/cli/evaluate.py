"""`entails eval`: the table of its subcommands."""

import typer

from entails.cli import eval_methods, eval_tac, senses

app = typer.Typer(help="Score a method on labelled data.", rich_markup_mode=None)
app.command()(eval_methods.pairs)
app.command()(eval_methods.check)
app.command()(eval_tac.tac)
app.command("senses")(senses.evaluate)
