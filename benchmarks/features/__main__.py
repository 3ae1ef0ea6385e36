import tempfile
from functools import partial
from pathlib import Path

import click

from benchmarks import features
from benchmarks.features import material, measuring
from benchmarks.features.cases import CASES, Case, Desk
from benchmarks.visitor import SIGN_IN, Visitor
from tests.client import Client
from tests.site import Site

INTERFACES = ("page", "api", "command", "library")


def measure(case: Case, interface: str, desk: Desk, warming: Desk) -> str:
    way = getattr(case, interface, None)
    if way is None:
        return ""
    if interface == "command":
        seconds, megabytes = measuring.of_command(way(desk.folder))
    elif interface == "library":
        seconds, megabytes = measuring.of_library(way, warming.folder, desk.folder)
    else:
        if desk is warming:
            # Once for each web process, so that what is timed is not their first use.
            way(desk), way(desk)
        seconds, megabytes = measuring.on_site(desk.api.site, partial(way, desk))
    return f"{seconds:.{2 if seconds < 1 else 1}f} s, {megabytes:.0f} MB"


@click.command(help=features.__doc__)
@click.option("--interface", "interfaces", type=click.Choice(INTERFACES), multiple=True, default=INTERFACES)
@click.option("--small", "only_small", is_flag=True, help="Leave the large inputs out.")
@click.argument("names", nargs=-1, type=click.Choice([case.name for case in CASES]))
def main(interfaces: tuple[str, ...], only_small: bool, names: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder, TAHQIQ_API_REQUESTS="1000000") as site:
        api = Client(site, email="scholar@example.org")
        pages = Visitor(site, site.python(SIGN_IN.format(email="scholar@example.org")))
        desks = []
        for name, size in list(material.SIZES.items())[: 1 if only_small else None]:
            material.write(Path(folder, name), size)
            desks.append(Desk(Path(folder, name), pages, api))
        print(f"| Feature | Input | {' | '.join(interfaces)} |\n{'| --- ' * (len(interfaces) + 2)}|")
        for case in CASES:
            for desk in desks if case.name in names or not names else ():
                case.prepare(desk)
                cells = [measure(case, interface, desk, desks[0]) for interface in interfaces]
                print(f"| {case.name} | {desk.folder.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
