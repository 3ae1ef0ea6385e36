import errno
import json
import os
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

import psycopg
import pytest

from nlp.messages import InputError
from tests.site import Site, wait_until
from webapp.keeping import backups
from webapp.keeping.files import written_whole

ARCHIVE = Path(__file__).parents[1] / "web" / "kept_archives" / "format-1.tahqiq"
REPEAT = """
from webapp.accounts.models import User
from webapp.analyses.models import Run
from webapp.analyses.services import repeat_run
print(repeat_run(User.objects.get(is_admin=True), Run.objects.filter(method_id="delta").earliest("pk")).job_id)
"""
# What a running site changes by itself, and the blobs, whose ids are new after each restore.
RESTLESS = ("cache", "jobs_worker", "hadith_blob")


def run(site, *arguments, **settings):
    command = [*site.command, *map(str, arguments)]
    return subprocess.run(command, env=site.environment | settings, capture_output=True, text=True)


def succeed(site, *arguments, **settings):
    done = run(site, *arguments, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def refusal(site, *arguments, **settings):
    done = run(site, *arguments, **settings)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stdout + done.stderr


def ask(site, sql, *parameters, database="postgres"):
    with psycopg.connect(host=str(site.folder / "data" / "postgres"), user="tahqiq", dbname=database) as connection:
        connection.autocommit = True
        cursor = connection.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else None


def contents(site, database="postgres"):
    """A hash of each table."""
    names = ask(site, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'", database=database)
    rows = {name: "whole::text" for (name,) in names if name not in RESTLESS} | {"hadith_blob": "md5(data)"}
    each = (
        f"SELECT '{name}', md5(string_agg({row}, '' ORDER BY {row})) FROM {name} whole" for name, row in rows.items()
    )
    return dict(ask(site, " UNION ALL ".join(each), database=database))


def repacked(backup, path, manifest=None, dump=lambda data: data):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        new.writestr("tahqiq-backup.json", json.dumps(json.loads(old.read("tahqiq-backup.json")) | (manifest or {})))
        new.writestr("database.dump", dump(old.read("database.dump")))
    return path


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as running:
        columns = "email, name, password, is_active, is_admin, joined_at"
        ask(running, f"INSERT INTO accounts_user ({columns}) VALUES ('a@example.org', 'A', '!', true, true, now())")
        succeed(running, "project-import", ARCHIVE)
        yield running


@pytest.fixture(scope="module")
def backup(site):
    succeed(site, "backup", path := site.folder / "site.backup")
    return path


def test_a_backup_is_private_and_is_not_overwritten(site, backup):
    before = backup.read_bytes()
    assert "--overwrite" in refusal(site, "backup", backup)
    assert (backup.read_bytes(), backup.stat().st_mode & 0o777) == (before, 0o600)


def test_a_write_that_fails_leaves_the_earlier_file_and_no_other(tmp_path):
    (path := tmp_path / "earlier").write_bytes(b"earlier")
    with pytest.raises(InputError, match="No space left"), written_whole(path, overwrite=True) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, b"earlier")]


def test_a_wiped_machine_gets_everything_back(site, backup, tmp_path):
    elsewhere = {"TAHQIQ_DATA": str(tmp_path / "data")}
    succeed(site, "restore", backup, **elsewhere)
    assert (tmp_path / "data" / "secret-key").read_text() == (site.folder / "data" / "secret-key").read_text()
    succeed(site, "project-export", 1, tmp_path / "there", **elsewhere)
    succeed(site, "project-export", 1, tmp_path / "here")
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()


def test_an_outside_database_is_restored_and_an_older_backup_is_migrated(site, backup, tmp_path):
    # As on an institute's server, the site's user is no superuser and cannot make databases.
    ask(site, "CREATE ROLE plain LOGIN")
    ask(site, "CREATE DATABASE outside OWNER plain")
    ask(site, "CREATE TABLE another_program AS SELECT 1 AS kept", database="outside")
    address = f"postgresql://plain@{quote(str(site.folder / 'data' / 'postgres'), safe='')}/outside"
    outside = {"DATABASE_URL": address, "TAHQIQ_DATA": str(tmp_path)}
    succeed(site, "restore", backup, **outside)
    restored = contents(site, "outside")
    assert restored.pop("another_program") and restored == contents(site)

    before_archives = (
        "DROP TABLE archives_piece, archives_archive; DELETE FROM django_migrations WHERE app = 'archives'"
    )
    ask(site, before_archives, database="outside")
    succeed(site, "backup", tmp_path / "older", **outside)
    assert "archives_piece" not in contents(site, "outside")
    succeed(site, "restore", tmp_path / "older", "--replace", **outside)
    assert contents(site, "outside").keys() == {*restored, "another_program"}


def test_a_damaged_or_newer_backup_is_refused_with_the_cause(backup, tmp_path):
    data = backup.read_bytes()
    (tmp_path / "cut").write_bytes(data[:-30])
    (tmp_path / "flipped").write_bytes(data[:50_000] + bytes([data[50_000] ^ 1]) + data[50_001:])
    files = [
        ("not a backup", ARCHIVE),
        ("cut short", tmp_path / "cut"),
        ("damaged", tmp_path / "flipped"),
        ("newer Tahqiq", repacked(backup, tmp_path / "format", {"format": backups.FORMAT + 1})),
        ("newer Tahqiq", repacked(backup, tmp_path / "tables", {"migrations": [["texts", "9999_later"]]})),
    ]
    for cause, path in files:
        with pytest.raises(InputError, match=cause), backups.opened(path):
            pass


def test_a_restore_that_is_refused_or_fails_changes_nothing(site, backup, tmp_path):
    before = contents(site)
    assert "--replace" in refusal(site, "restore", backup)
    # Its checksum is right, so it fails only when the old tables have been dropped.
    late = repacked(backup, tmp_path / "late", dump=lambda dump: dump[:-2000])
    assert "nothing was changed" in refusal(site, "restore", late, "--replace")
    assert contents(site) == before


def test_beside_a_live_site_a_run_in_flight_ends_with_exactly_one_result(site, tmp_path):
    def state():
        return ask(site, "SELECT state, attempt FROM jobs_job WHERE id = %s", job)[0]

    def new_project():
        return ask(site, "INSERT INTO projects_project VALUES (DEFAULT, 'Later', '', now()) RETURNING id")[0][0]

    holder = site.connect()
    # The run cannot save while this is held, so it is in flight during both the backup and the restore.
    holder.execute("LOCK analyses_storedresult IN SHARE MODE")
    job = int(site.python(REPEAT))
    wait_until(lambda: state() == ("running", 1), "the run to start", pause=0.1)
    succeed(site, "backup", tmp_path / "busy")
    lost, launched = new_project(), site.children()
    succeed(site, "restore", tmp_path / "busy", "--replace")
    holder.close()

    for _ in range(12):
        assert urlopen(f"{site.url}/gallery/").status == 200
    wait_until(lambda: state()[0] in ("done", "failed"), "the run to end", pause=0.1)
    assert state() == ("done", 2)
    results = "SELECT count(*) FROM analyses_storedresult JOIN analyses_run ON id = run_id WHERE job_id = %s"
    assert ask(site, results, job) == [(1,)]
    assert ask(site, "SELECT name FROM projects_project") == [("Inquiry",)]
    assert new_project() > lost
    assert site.children() == launched


def test_check_names_an_altered_text_and_fails(site):
    ask(site, "UPDATE texts_original SET data = 'other' WHERE name = 'A1.txt'")
    said = refusal(site, "check")
    assert "“A1”: the uploaded file has been altered" in said and "Faults found: 1." in said
