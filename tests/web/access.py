"""Trying a table of routes as every role, as an outsider and as a stranger."""

from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils.http import urlencode

ROLES = ["viewer", "annotator", "reviewer", "owner"]


def cases(table):
    return [line.split() for line in table.splitlines() if line.strip()]


def wrong_answers(table, arguments, fields, member, query=None):
    """Each line of the table has a route, a key of `arguments`, a method, and the least role that may use it."""
    clients = {who: Client() for who in (*ROLES, "outsider", "stranger")}
    for who in (*ROLES, "outsider"):
        clients[who].force_login(member(who if who in ROLES else None, f"The {who}"))
    wrong = []
    for name, about, method, least in cases(table):
        for who, client in clients.items():
            with transaction.atomic():
                response = getattr(client, method.lower())(
                    f"{reverse(name, args=arguments[about])}?{urlencode(query or {}, doseq=True)}", fields(name)
                )
                response.getvalue()
                transaction.set_rollback(True)
            if not _is_right(response, method, who, least):
                wrong.append((method, name, who, response.status_code))
    return wrong


def _is_right(response, method, who, least):
    if who == "stranger":
        return response.status_code == 302 and response.url.startswith("/account/sign-in/")
    if who == "outsider":
        return response.status_code == 404
    if ROLES.index(who) < ROLES.index(least):
        return response.status_code == 403
    return response.status_code in ((200, 302) if method == "GET" else (200, 302, 422))
