"""The wheel must hold all that the site and the commands need, with no checkout beside it."""

import json
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path
from urllib.request import urlopen

from tests.prose import prose
from tests.site import Site

ROOT = Path(__file__).parents[2]


def test_the_wheel_serves_and_attributes(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    # A new environment that borrows this one's libraries by path, which leaves out its link to the checkout.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    packages = next(tmp_path.glob("venv/lib/*/site-packages"))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(packages)
    command = [tmp_path / "venv" / "bin" / "python", "-m", "webapp"]

    for author, number in ((author, number) for author in "AB" for number in (1, 2)):
        (tmp_path / "known" / author).mkdir(parents=True, exist_ok=True)
        (tmp_path / "known" / author / f"{number}.txt").write_text(prose(author, seed=number), encoding="utf-8")
    (tmp_path / "asked.txt").write_text(prose("B", seed=3), encoding="utf-8")
    printed = subprocess.check_output([*command, "attribute", "--known", "known", "asked.txt", "--json"], cwd=tmp_path)
    assert json.loads(printed)["ranking"][0]["author"] == "B"

    with Site(tmp_path, command) as site:
        assert b"Sign in" in urlopen(f"{site.url}/account/sign-in/").read()
        assert urlopen(f"{site.url}/static/vendor/amiri/amiri-arabic-400-normal.woff2").status == 200
