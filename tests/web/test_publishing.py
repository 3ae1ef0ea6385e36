import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from nlp import methods
from nlp.messages import InputError
from tests.prose import prose
from webapp.analyses.services import start_run
from webapp.annotations import review
from webapp.annotations import services as annotating
from webapp.annotations.models import Annotation
from webapp.publications import services
from webapp.publications.models import Publication
from webapp.texts import store

TEXT = prose("A", 2000)


@pytest.fixture
def manuscript(add_text, owner, project, scheme, member):
    """Every word is under an accepted annotation, so that the quotations would add up to the edition."""
    added = add_text(TEXT, title="Epistle")
    spots = [(added.current_id, start, min(start + 150, len(TEXT))) for start in range(0, len(TEXT), 150)]
    annotating.annotate_all(member("annotator", "Hidden Colleague"), scheme["Remark"], spots, "a shared note")
    review.decide_all(owner, project, Annotation.objects.all(), "accepted")
    annotating.annotate(owner, added.version, 0, 5, TEXT[:5], scheme["Remark"], "a private note", is_private=True)
    annotating.annotate(owner, added.version, 0, 5, TEXT[:5], scheme["Date"], "only proposed")
    return added


@pytest.fixture
def draft(owner, project, manuscript, work):
    def make(choices=None, title="On the epistle", authors="Author, First\nAn Institute & Co", **options):
        made = services.draft(owner, project, choices or {"manuscript": manuscript.pk}, title, authors, **options)
        work()
        made.refresh_from_db()
        assert made.job.is_done, made.job.error
        return made

    return make


@pytest.fixture
def publish(owner, draft):
    def make(*args, **options):
        services.publish(owner, made := draft(*args, **options))
        return Publication.objects.get(pk=made.pk)

    return make


def reachable(client, publication):
    """The page and all that its article links to."""
    page = client.get(publication.get_absolute_url()).text
    links = set(re.findall(r'href="([^"]+)"', page[page.index("<article") : page.index("</article>")]))
    assert all(publication.slug in link for link in links)
    return [
        page,
        *(client.get(link).getvalue().decode(errors="ignore") for link in links if not link.endswith(("png", "pdf"))),
    ]


def test_a_draft_is_for_the_owners_alone(draft, client, browser, member, as_user):
    address = draft().get_absolute_url()
    for reader in (client, as_user(member("reviewer"))):
        assert {reader.get(address + end).status_code for end in ("", "preview.png", "cite.bib", "en/1/?part=csv")} == {
            404
        }
    assert "This is a preview" in browser.get(address).text


def test_neither_the_edition_nor_anyones_private_matter_goes_out(publish, client):
    everything = "\n".join(reachable(client, publish()))
    for secret in ("a private note", "only proposed", "a shared note", "Hidden Colleague", "example.org", "Inquiry"):
        assert secret not in everything
    quoted = [start for start in range(0, len(TEXT) - 40, 150) if TEXT[start : start + 40] in everything]
    assert 0 < sum(len(TEXT[start : start + 150]) for start in quoted) <= len(TEXT) / 20


def test_notes_and_the_text_go_out_when_the_owner_includes_them(publish, client, manuscript):
    publication = publish({"manuscript": manuscript.pk, "notes": True, "texts": [manuscript.current_id]})
    address = publication.get_absolute_url()
    assert "a shared note" in client.get(address).text
    assert "a private note" not in client.get(address).text
    assert client.get(f"{address}text/0/?download").text == "".join(store.load_pieces(manuscript.version))
    assert f'<mark id="passage">{TEXT[3000:3020]}</mark>' in client.get(f"{address}text/0/?at=3000-3020").text


def test_only_the_chosen_findings_of_a_run_are_published(publish, owner, project, corpus, manuscript, work, client):
    run = start_run(
        owner, project, methods.get("delta"), corpus | {"questioned": [*corpus["questioned"], manuscript.pk]}
    )
    work()
    number = next(number for number, section in enumerate(run.result.sections) if section.title == "Questioned")
    everything = "\n".join(reachable(client, publish({"run": run.pk, "sections": [number]})))
    assert "stands closest" in everything
    assert "Epistle" not in everything


def test_the_gallery_lists_and_finds_only_what_is_listed(publish, draft, client):
    publish(title="Al-Ghazālī and the رِسالة", audience="listed")
    unlisted = publish(title="Unlisted")
    draft(title="Drafted", audience="listed")
    assert [str(each) for each in client.get("/gallery/").context["page"]] == ["Al-Ghazālī and the رِسالة"]
    assert [len(client.get("/gallery/", {"q": words}).context["page"]) for words in ("ghazali رساله", "Unlisted")] == [
        1,
        0,
    ]
    assert "noindex" in client.get(unlisted.get_absolute_url())["X-Robots-Tag"]


def test_a_page_for_referees_has_no_names_and_expires(publish, client):
    publication = publish(audience="referees", expires_on=timezone.localdate())
    assert not any("Author, First" in each or "Owner" in each for each in reachable(client, publication))
    Publication.objects.update(expires_on=timezone.localdate() - timedelta(days=1))
    address = publication.get_absolute_url()
    assert [client.get(address + end).status_code for end in ("", "preview.png", "cite.ris", "en/1/?part=csv")] == [
        410,
        404,
        404,
        404,
    ]
    assert publication.title not in client.get(address).text


def test_a_new_version_links_to_the_old_and_gives_no_quiet_address_away(publish, client):
    first = publish(audience="listed")
    second = publish(previous=first)
    assert first.get_absolute_url() in client.get(second.get_absolute_url()).text
    assert second.slug not in client.get(first.get_absolute_url()).text
    assert publish(previous=first, audience="listed").slug in client.get(first.get_absolute_url()).text
    with pytest.raises(InputError, match="referees"):
        publish(previous=publish(audience="referees"))


def test_withdrawing_leaves_a_notice_even_after_the_project_is_gone(publish, project, browser, client):
    publication = publish(commentary="My reading")
    project.delete()
    browser.post(f"/publications/{publication.pk}/", {"action": "withdraw", "note": "A faulty edition"})
    response = client.get(publication.get_absolute_url())
    assert response.status_code == 410
    assert "A faulty edition" in response.text
    assert "My reading" not in response.text
    assert not publication.parts.exists()


def test_the_references_and_the_preview_picture(publish, client):
    address = publish(title="50% of {it} <b>").get_absolute_url()
    bibtex = client.get(f"{address}cite.bib").text
    assert r"author = {Author, First and {An Institute \& Co}}" in bibtex
    assert r"title = {{50\% of \textbraceleft{}it\textbraceright{} <b>}}" in bibtex
    assert client.get(f"{address}cite.ris").text.startswith("TY  - ELEC\r\nAU  - Author, First\r\n")
    (item,) = json.loads(client.get(f"{address}cite.json").text)
    assert item["author"] == [{"family": "Author", "given": "First"}, {"literal": "An Institute & Co"}]
    assert '<meta name="citation_title" content="50% of {it} &lt;b&gt;">' in client.get(address).text
    assert client.get(f"{address}preview.png").content[16:24] == (1200).to_bytes(4) + (630).to_bytes(4)
    assert client.get(f"{address}en/1/?part=pdf").content.startswith(b"%PDF")


def test_a_page_about_several_texts_lists_their_findings_and_names_the_editions(
    publish, owner, project, corpus, work, client
):
    project.manuscripts.filter(pk__in=corpus["questioned"]).update(edition="Cairo 1322")
    chosen = corpus | {"questioned": [*corpus["questioned"], corpus["known"][0]]}
    run = start_run(owner, project, methods.get("delta"), chosen)
    work()
    publication = publish({"run": run.pk})
    page = client.get(publication.get_absolute_url()).text
    assert publication.finding == "Findings for 2 texts."
    assert page[: page.index("</table>")].count("stands closest") == 2
    assert "Cairo 1322" in page
