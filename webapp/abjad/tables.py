"""Keeping and decoding a project's tables of numerals."""

from typing import cast

import msgspec
from django.db import transaction

from nlp.abjad.letters import Order
from nlp.abjad.table_result import table_result
from nlp.abjad.tables import Layout, count_cells, decode_table
from nlp.messages import _
from nlp.results import Verdict
from webapp.abjad.models import NumeralTable
from webapp.accounts.models import User
from webapp.jobs.attempts import Attempt
from webapp.jobs.models import Queue
from webapp.jobs.services import submit
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require

CELLS_AT_ONCE = 2000


@transaction.atomic
def add_table(
    user: User,
    project: Project,
    title: str,
    cells: list[list[str]],
    order: Order = "eastern",
    layout: Layout = "auto",
    signs: bool = False,
) -> NumeralTable:
    require(user, Permission.RUN, project)
    table = NumeralTable(
        project=project, title=title, cells=cells, order=order, layout=layout, signs=signs, created_by=user
    )
    if count_cells(cells) <= CELLS_AT_ONCE:
        _decode(table)
    else:
        table.job = submit(user, project, "abjad-table", Queue.CPU)
    table.save()
    return table


def perform(attempt: Attempt) -> None:
    table = attempt.job.numeral_table
    attempt.progress(_("Decoding the table"), 0)
    _decode(table)
    with attempt.finishing():
        table.save(update_fields=["finding", "result_json"])


def _decode(table: NumeralTable) -> None:
    columns = decode_table(table.cells, cast(Order, table.order), cast(Layout, table.layout), table.signs)
    result = table_result(columns)
    table.finding, table.result_json = result.shapes(Verdict)[0].sentence, msgspec.json.encode(result).decode()


def delete_table(user: User, table: NumeralTable) -> None:
    require(user, Permission.RUN if table.created_by == user else Permission.MANAGE, table.project)
    (table.job or table).delete()
