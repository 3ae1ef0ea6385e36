import csv
import io

import pytest

from nlp.messages import InputError
from nlp.text.search import Query
from tests.prose import markdown, prose
from webapp.analyses.inputs import as_work, record_input
from webapp.projects.services import create_project
from webapp.texts import corrections, places, search, services, store
from webapp.texts.authors import describe_author

PAGED = markdown(
    "### | مقدمة المحقق\n# كلام الناشر هنا\nPageV01P001\n"
    "### | باب العلم\n# قال زيد نعم PageV01P002 ثم سكت زيد\nPageV02P001"
)


def found(project, words, affixes="none"):
    return list(search.hits(Query(words, affixes), project.manuscripts.live()))


def test_a_bulk_edit_changes_only_the_ticked_details(browser, project, add_text):
    texts = [add_text(word, author="Old") for word in ("الأول", "الثاني", "الثالث")]
    fields = {"text": [texts[0].pk, texts[1].pk], "new-change": ["author", "shelfmark"], "new-author": "New"}
    browser.post(f"/p/{project.pk}/texts/describe/", fields | {"new-shelfmark": "Or. 1", "new-ascription": "unknown"})
    rows = project.manuscripts.order_by("pk").values_list("author__name", "shelfmark", "ascription")
    assert list(rows) == [("New", "Or. 1", "secure")] * 2 + [("Old", "", "secure")]


def test_a_text_without_an_author_cannot_be_secure(owner, project, add_text):
    with pytest.raises(InputError, match="needs an author"):
        services.describe(owner, project, [add_text("نص").pk], {"ascription": "secure"})


def test_renaming_an_author_to_another_merges_them(owner, project, add_text):
    one, other = add_text("الأول", author="Ghazali"), add_text("الثاني", author="al-Ghazali")
    describe_author(owner, one.author, "AL-GHAZALI", 505)
    assert list(project.authors.values_list("pk", "died")) == [(other.author_id, 505)]


def test_a_renamed_author_keeps_his_folder_and_frees_his_name(owner, project, upload, add_text):
    upload({"Ibn Rushd/1.txt": "الأول", "Other/2.txt": "الثاني"})
    describe_author(owner, project.authors.get(name="Ibn Rushd"), "Ibn Rushd al-Jadd", None)
    assert upload({"Ibn Rushd/3.txt": "الثالث"}).outcomes.get().manuscript.author.name == "Ibn Rushd al-Jadd"
    assert add_text("الرابع", author="Ibn Rushd").author.name == "Ibn Rushd"


def test_the_trash_hides_a_text_until_it_is_restored_or_destroyed(owner, project, add_text):
    ids = [add_text("قال زيد").pk]
    assert services.destroy(owner, project, ids) == 0
    services.trash(owner, project, ids)
    assert found(project, "زيد") == []
    services.restore(owner, project, ids)
    assert len(found(project, "زيد")) == 1
    services.trash(owner, project, ids)
    assert services.destroy(owner, project, ids) == 1


def test_hits_give_their_volume_and_page(project, add_text):
    add_text(PAGED)
    assert [(hit.page.volume, hit.page.number, hit.words) for hit in found(project, "زيد")] == [
        ("1", "2", "زيد"),
        ("2", "1", "زيد"),
    ]


def test_a_phrase_across_two_blocks_is_found_once(project, add_text):
    manuscript = add_text(prose("A", 3000))
    first, second = store.load_pieces(manuscript.version)[:2]
    (hit,) = found(project, " ".join([*first.split()[-4:], *second.split()[:4]]))
    assert hit.start < len(first) < hit.end
    assert hit.words == (first + second)[hit.start : hit.end]


def test_pages_of_hits_add_up_to_the_count_and_the_export(project, add_text, browser):
    texts = [prose("A", 3000, seed) for seed in (1, 2)]
    for text in texts:
        add_text(text)
    expected = sum(text.replace(".", "").split().count("قال") for text in texts)
    after, seen = "", []
    while after is not None:
        hits, after = search.page_of_hits(Query("قال"), project.manuscripts.live(), after, 7)
        seen += [hit.cursor for hit in hits]
    assert len(set(seen)) == len(seen) == expected == search.spread(Query("قال"), project.manuscripts.live())[0] > 14
    exported = browser.get(f"/p/{project.pk}/search/", {"q": "قال", "affixes": "none", "part": "csv"}).getvalue()
    assert [row["Hit"] for row in csv.DictReader(io.StringIO(exported.decode("utf-8-sig")))] == ["قال"] * expected


@pytest.mark.parametrize("words", ["قال", "زيد بن عمرو"])
def test_the_index_finds_what_reading_every_block_finds(project, upload, monkeypatch, words):
    upload({f"{n}.txt": f"{prose(str(n), 2500)} وزيد بن عمرو" for n in range(6)})
    through_index = [hit.cursor for hit in search.hits(Query(words, "particles"), project.manuscripts.all(), batch=3)]
    monkeypatch.setattr(search, "_TEXTS_READ_FIRST", 6)
    read = [hit.cursor for hit in search.hits(Query(words, "particles"), project.manuscripts.all())]
    assert through_index == read
    assert read[-1][0] == project.manuscripts.latest("pk").pk


def test_searching_everywhere_stays_in_ones_own_projects(add_text, member, as_user, browser):
    add_text("قال زيد")
    outsider = member(None)
    create_project(outsider, "Other")
    assert "<mark>زيد</mark>" in browser.get("/search/", {"q": "زيد"}).text
    assert "No hits" in as_user(outsider).get("/search/", {"q": "زيد"}).text


@pytest.mark.parametrize("typed", [{"volume": "2", "page": "1"}, {"page": "٢/١"}])
def test_going_to_a_page(add_text, browser, typed):
    version = add_text(PAGED).version
    at = int(browser.get(version.get_absolute_url(), typed).url.rpartition("-")[2])
    assert places.excerpts([(version.pk, at, at + 7)])[0].strip().startswith("ثم سكت")


def test_an_excluded_section_is_not_analysed_until_that_is_undone(add_text, browser):
    manuscript = add_text(PAGED)
    browser.post(f"/headings/{manuscript.version.headings.first().pk}/exclude/")
    work = as_work(record_input(manuscript))
    assert work.tokens.words()[:2] == ["باب", "العلم"]
    assert work.words == len(work.tokens) == 8
    browser.post(f"/exclusions/{manuscript.version.exclusions.get().pk}/undo/")
    assert as_work(record_input(manuscript)).words == 13


def test_overlapping_exclusions_become_one(owner, add_text):
    version = add_text("قال زيد نعم ثم سكت").version
    services.exclude(owner, version, 0, 7)
    services.exclude(owner, version, 4, 11)
    assert list(version.exclusions.values_list("start", "end", "words")) == [(0, 11, 3)]


def test_a_correction_makes_a_version_and_leaves_the_old_one(owner, project, add_text, browser):
    old = add_text(PAGED).version
    (before,) = store.load_pieces(old)
    services.exclude(owner, old, before.index("ثم"), len(before))
    new = corrections.correct(owner, old, 0, before.replace("قال زيد", "قال أبو عمرو").replace("\n", "\r\n"))
    (after,) = store.load_pieces(new)
    assert (store.load_pieces(old), after) == ([before], before.replace("قال زيد", "قال أبو عمرو"))
    assert [after[heading.start : heading.end] for heading in new.headings.all()] == ["مقدمة المحقق", "باب العلم"]
    assert after[new.exclusions.get().start :] == "ثم سكت زيد"
    assert [str(hit.page) for words in ("عمرو", "زيد") for hit in found(project, words)] == ["1/2", "2/1"]
    assert "<del>زيد</del>" in browser.get(f"/m/{old.manuscript_id}/versions/").text
    assert corrections.undo(owner, new).sha256 == old.sha256


def test_versions_share_the_blocks_that_a_correction_does_not_reach(owner, add_text):
    manuscript = add_text(prose("A", 6000))
    pieces = store.load_pieces(manuscript.version)
    new = corrections.correct(owner, manuscript.version, 3, f"زيادة {pieces[3]}")
    assert manuscript.blocks.count() == len(pieces) + 2
    assert store.load_tokens(new.pk).text == "".join([*pieces[:3], f"زيادة {pieces[3]}", *pieces[4:]])


def test_two_corrections_of_one_passage_do_not_overwrite_each_other(add_text, browser):
    version = add_text("قال زيد").version
    browser.post(f"/v/{version.pk}/0/correct/", {"text": "قال عمرو"})
    page = browser.post(f"/v/{version.pk}/0/correct/", {"text": "قال بكر"}).text
    assert "Someone has corrected" in page
    assert "قال بكر" in page
    assert version.manuscript.versions.count() == 2
