"""The `tahqiq` command. A subcommand is imported only when it is asked for, so each starts fast."""

import sys
from pkgutil import resolve_name
from typing import Any

import click

import nlp
from nlp.messages import InputError

COMMANDS = {
    "serve": "webapp.commands.site:serve",
    "setup": "webapp.commands.site:setup",
    "migrate": "webapp.commands.server:migrate",
    "web": "webapp.commands.server:web",
    "worker": "webapp.commands.server:worker",
    "password-reset": "webapp.commands.server:password_reset",
    "backup": "webapp.commands.keeping:backup",
    "restore": "webapp.commands.keeping:restore",
    "check": "webapp.commands.keeping:check",
    "project-export": "webapp.commands.keeping:project_export",
    "project-import": "webapp.commands.keeping:project_import",
    "example": "webapp.commands.site:example",
    "text": "webapp.commands.text:text",
    "attribute": "webapp.commands.analysis:attribute",
    "verify": "webapp.commands.analysis:verify",
    "atlas-build": "webapp.commands.atlas:atlas_build",
    "short-patterns": "webapp.commands.short_patterns:short_patterns",
    "vectors-install": "webapp.commands.short_patterns:vectors_install",
    "explore": "webapp.commands.analysis:explore",
    "compare": "webapp.commands.analysis:compare",
    "find": "webapp.commands.analysis:find",
    "abjad": "webapp.commands.abjad:abjad",
    "hadith": "webapp.commands.hadith:hadith",
    "hadith-train": "webapp.commands.hadith:hadith_train",
    "hadith-install": "webapp.commands.library:hadith_install",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(nlp.__version__, prog_name="tahqiq")
def tahqiq() -> None:
    """A workbench for classical Arabic texts."""


def main() -> None:
    # Arabic must survive a pipe or a console whose locale is not UTF-8.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    tahqiq()
