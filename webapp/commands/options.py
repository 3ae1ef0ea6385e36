"""A command's options, from the specs of the methods that it offers."""

from collections.abc import Sequence

import click

from nlp.specs import Configurable, Parameter


def setting_options(offered: Sequence[Configurable]) -> list[click.Option]:
    """One for each name. Unless it is given, an option is None, and the chosen method's own default holds."""
    by_name: dict[str, dict[str, Parameter]] = {}
    for method in offered:
        for parameter in method.parameters:
            by_name.setdefault(parameter.name, {})[method.id] = parameter
    return [_option(name.replace("_", "-"), by_method) for name, by_method in by_name.items()]


def _option(flag: str, by_method: dict[str, Parameter]) -> click.Option:
    first = next(iter(by_method.values()))
    help = f"{first.help} [{', '.join(f'{method}: {own.default}' for method, own in by_method.items())}]"
    if isinstance(first.default, bool):
        return click.Option([f"--{flag}/--no-{flag}"], default=None, help=help)
    choices = dict.fromkeys(choice for own in by_method.values() for choice in own.choices)
    return click.Option([f"--{flag}"], type=click.Choice(list(choices)) if choices else type(first.default), help=help)
