"""Markup that users type stays text. Every field gets some, and then every page that can be reached is read."""

from collections import Counter
from urllib.parse import parse_qs, quote, urljoin, urlsplit

from django.urls import resolve
from lxml import etree, html

from nlp import methods
from tests.hadith_samples import CHAIN, FASTING, WASHING, as_csv
from tests.prose import markdown, prose
from webapp.abjad.tables import add_table
from webapp.analyses.services import start_run
from webapp.annotations import assignments, labels, review, services
from webapp.annotations.models import Label
from webapp.api.tokens import issue
from webapp.hadith import services as hadith
from webapp.hadith import sheets
from webapp.jobs.models import Job
from webapp.projects import invitations
from webapp.publications import services as publishing
from webapp.texts import corrections
from webapp.texts.models import Upload
from webapp.texts.services import describe, exclude

# It leaves an attribute in either kind of quotes, a format string, a template and a chart's expression.
MARKUP = """\"' x-in=1><x-in>%(a)s{{a}}\\[a].b"""
LEAVING = "</title></textarea></text></svg><x-in>"
EACH_KIND = 2


def marked(name):
    return f"{name}{MARKUP}"


def fill(owner, project, upload, work, member):
    project.name, project.description, owner.name, owner.is_admin = LEAVING + MARKUP, MARKUP, MARKUP, True
    project.save()
    owner.save()
    colleague = member("annotator", "Colleague")
    colleague.name = LEAVING
    colleague.save()
    issue(owner, MARKUP, True)
    invitations.invite(owner, project, "viewer", MARKUP)
    files = {f"{marked(a)}/{marked(a + n)}.txt": prose(a, 1200, n) for a in "ABC" for n in "12"}
    body = f"### | باب {MARKUP}\n# قال {MARKUP} فوجدناه كج له بالتقريب PageV01P001\n# {prose('B', 5000, 3)}"
    outcomes = upload(files | {"asked": markdown(body, LEAVING), marked("empty"): ""}).outcomes
    *known, asked = (each.manuscript for each in outcomes.exclude(manuscript=None))
    describe(
        owner, project, [asked.pk], dict.fromkeys(("shelfmark", "date", "edition"), MARKUP) | {"ascription": "disputed"}
    )
    version = corrections.correct(owner, asked.version, 1, f"{prose('B', 600, 4)} {LEAVING}", MARKUP)
    exclude(owner, version, version.length - 50, version.length, MARKUP)

    label = labels.save_label(owner, Label(project=project), MARKUP, "red", "", LEAVING)
    assignments.assign(owner, version, 0, 100, [colleague], instructions=MARKUP)
    words = version.passages.first().block.text[:80]
    for user in (owner, colleague):
        annotation = services.annotate(user, version, 0, 80, words, label, LEAVING + MARKUP)
        services.reply(owner, annotation, f"@{LEAVING} {MARKUP}")
    review.decide(owner, annotation, 1, "accepted", {"value": MARKUP})

    ids, sources = [each.pk for each in known], [{"manuscript": asked.pk, "notes": True, "texts": [version.pk]}]
    for method in (each for each in methods.METHODS if each.id != "short-patterns"):
        first, *others = method.roles
        chosen = {role.name: ids[:2] if role.one_author else ids for role in others}
        run = start_run(owner, project, method, chosen | {first.name: [asked.pk, *([] if others else ids)]})
        sources += [{"run": run.pk}] if method is methods.METHODS[0] else []
    add_table(owner, project, MARKUP, [[MARKUP], ["ا ب ن"], ["ب ه لح"], [LEAVING], ["ج ح كه"]])
    header = ["id", "text", "book", "chapter", "topic", "grade", "english", MARKUP]
    rows = [[marked(n), f"{CHAIN} {text} {MARKUP}", *[marked(n)] * 6] for n, text in enumerate((FASTING, WASHING))]
    draft = sheets.receive(owner, project, f"{MARKUP}.csv", as_csv([header, *rows, [MARKUP, MARKUP]]))
    hadith.read_sheet_as(owner, draft, MARKUP, draft.sheet.header, draft.sheet.columns, MARKUP)
    work()
    for source in sources:
        publication = publishing.draft(owner, project, source, LEAVING + MARKUP, MARKUP, MARKUP, "listed")
        work()
        publication.refresh_from_db()
        publishing.publish(owner, publication)
    assert [str(job.error) for job in Job.objects.exclude(state="done")] == []


def crawl(browser, first):
    """A few pages of each kind, but all of the results and their charts."""
    waiting, seen, kinds = list(first), set(), Counter()
    while waiting:
        address = waiting.pop()
        parts = urlsplit(address)
        if address in seen or parts.netloc or parts.scheme or parts.path.startswith(("/static/", "/api/")):
            continue
        seen.add(address)
        query, route = parse_qs(parts.query), resolve(parts.path).url_name
        kind = (route, *sorted(query), *query.get("part", ()))
        kinds[kind] += 1
        if kinds[kind] <= EACH_KIND or kind in (("run",), ("run-shape", "part", "chart")):
            response = browser.get(address, follow=True)
            assert response.status_code in (200, 204, 422), address
            content = response.getvalue()
            if content.strip() and response["Content-Type"].startswith(("text/html", "image/svg")):
                parse = html.fromstring if "html" in response["Content-Type"] else etree.fromstring
                page = parse(content.decode())
                waiting += [urljoin(address, link).partition("#")[0] for link in page.xpath("//a/@href|//@hx-get")]
                yield route, address, page


def test_markup_stays_text_on_every_page_and_chart(owner, project, upload, work, member, browser):
    fill(owner, project, upload, work, member)
    typed = quote(f"قال {MARKUP}")
    first = [
        "/",
        *(f"{page}?q={typed}" for page in ("/search/", "/gallery/", "/atlas/", "/abjad/", f"/p/{project.pk}/")),
    ]
    first += [f"/a/{pk}/panel/" for pk in project.annotations.exclude(created_by=None).values_list("pk", flat=True)]
    first += [upload.get_absolute_url() for upload in Upload.objects.all()]
    showing = set()
    for route, address, page in crawl(browser, first):
        assert not page.xpath("//*[local-name() = 'x-in' or @x-in]"), address
        if "<x-in>" in "".join(page.itertext()):
            showing.add(route)
    assert showing >= {"run", "run-shape", "version", "review", "report", "publication", "abjad-table", "upload"}
