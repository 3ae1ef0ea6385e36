from uuid import uuid4

import pytest
from django.core.exceptions import PermissionDenied

from nlp.messages import InputError, _
from nlp.results import Finding, Place
from tests.prose import prose
from webapp.annotations import assignments, notices, review, services
from webapp.annotations.models import Annotation
from webapp.annotations.suggestions import suggest
from webapp.jobs.models import Job
from webapp.texts import corrections, store

TEXT = "قال زيد في بغداد ثم رحل عمرو إلى مصر"


@pytest.fixture
def version(add_text):
    return add_text(TEXT).version


@pytest.fixture
def mark(version, scheme, owner):
    def annotate(words, user=owner, label="Person", within=version, **options):
        start = "".join(store.load_pieces(within)).index(words)
        return services.annotate(user, within, start, start + len(words), words, scheme[label], **options)

    return annotate


@pytest.fixture
def find(version):
    def run(*found, within=version):
        places = [
            (Place("", TEXT.index(words), TEXT.index(words) + len(words)), confidence) for words, confidence in found
        ]
        suggest(
            Job.objects.first(),
            "finder",
            within,
            [Finding(place, _("Person"), confidence) for place, confidence in places],
        )

    return run


def fresh(annotation):
    return Annotation.objects.get(pk=annotation.pk)


def states():
    return dict(Annotation.objects.live().values_list("quote", "state"))


def test_a_range_must_hold_the_words_that_it_quotes(owner, version, scheme):
    with pytest.raises(InputError, match="not at that place"):
        services.annotate(owner, version, 5, 8, "زيد", scheme["Person"])


def test_a_request_that_comes_twice_is_saved_once(mark, owner):
    first, edit, reply = uuid4(), uuid4(), uuid4()
    for _again in range(2):
        annotation = mark("زيد", request_id=first)
        services.edit(owner, annotation, 1, {"note": "a note"}, edit)
        services.reply(owner, annotation, "a reply", reply)
    assert (Annotation.objects.get().revision, annotation.comments.count(), annotation.changes.count()) == (2, 1, 3)


def test_the_second_of_two_edits_is_shown_the_conflict(mark, member, as_user, owner):
    annotation = mark("زيد")
    services.edit(owner, annotation, 1, {"note": "the first"})
    fields = {"action": "edit", "revision": 1, "note": "the second"}
    response = as_user(member("reviewer")).post(f"/a/{annotation.pk}/panel/", fields)
    assert response.status_code == 409
    assert all(words in response.text for words in ("the first", "the second"))
    assert fresh(annotation).note == "the first"


def test_an_annotator_changes_only_her_own_and_a_change_needs_a_new_decision(mark, member, owner, scheme):
    annotator = member("annotator")
    with pytest.raises(PermissionDenied):
        services.edit(annotator, mark("زيد"), 1, {"note": "x"})
    own = mark("عمرو", annotator)
    review.decide(owner, own, 1, "accepted")
    services.edit(annotator, own, 2, {"label": scheme["Place"]})
    assert fresh(own).state == "proposed"
    services.restore(annotator, own.changes.latest("pk"), 3)
    assert (fresh(own).label, fresh(own).state) == (scheme["Person"], "proposed")


def test_history_restores_a_deleted_annotation(mark, owner):
    annotation = mark("زيد", note="kept")
    services.delete(owner, annotation, 1)
    assert states() == {}
    services.restore(owner, annotation.changes.latest("pk"), 2)
    assert Annotation.objects.live().get().note == "kept"


def hidden_everywhere(client, project, version, annotation, secret):
    addresses = [
        "annotations/",
        "annotations/?show=private",
        "annotations.jsonld",
        "annotations.csv",
        "review/",
        "activity/",
    ]
    pages = [client.get(f"/p/{project.pk}/{address}").getvalue().decode() for address in addresses]
    in_view = client.get(f"/v/{version.pk}/annotations/?start=0&end=99").json()["annotations"]
    return (
        not any(secret in page or annotation.get_absolute_url() in page for page in pages)
        and annotation.pk not in [each["id"] for each in in_view]
        and client.get(f"/a/{annotation.pk}/panel/").status_code == 404
    )


def test_a_private_note_is_hidden_even_from_the_owner(mark, member, browser, project, version, as_user):
    annotator = member("annotator")
    annotation = mark("زيد", annotator, note="secret @Owner", is_private=True)
    assert hidden_everywhere(browser, project, version, annotation, "secret")
    assert not hidden_everywhere(as_user(annotator), project, version, annotation, "secret")
    services.edit(annotator, annotation, 1, {"note": "for all", "is_private": False})
    panel = browser.get(f"/a/{annotation.pk}/panel/").text
    assert "for all" in panel
    assert "secret" not in panel


def test_mentions_and_replies_reach_the_right_people(mark, member, project, owner):
    first, second = member("annotator", "Second Reader"), member("annotator", "Second Reader Too")
    annotation = mark("زيد", note="@second reader, see this; mail@Owner is no mention")
    services.reply(second, annotation, "Agreed")
    reasons = [list(notices.inbox(user, project).values_list("reason", flat=True)) for user in (first, second, owner)]
    assert reasons == [["mention"], [], ["reply"]]


def test_the_queue_gives_the_least_certain_first_and_people_last(find, mark):
    mark("قال")
    find(("زيد", 0.9), ("عمرو", 0.4), ("مصر", 0.9))
    waiting, seen, cursor = review.queue(Annotation.objects.all()), [], None
    while annotation := review.next_in(waiting, cursor):
        seen.append(annotation.quote)
        cursor = (annotation.certainty, annotation.pk)
    assert seen == ["عمرو", "زيد", "مصر", "قال"]


def test_undo_takes_back_a_bulk_and_then_a_corrected_decision(find, owner, project, scheme, version):
    find(("زيد", 0.9), ("عمرو", 0.4), ("مصر", 0.9))
    egypt = Annotation.objects.get(quote="مصر")
    review.decide(owner, egypt, 1, "accepted", {"label": scheme["Place"], "span": (version, 29, 36, "إلى مصر")})
    assert review.decide_all(owner, project, Annotation.objects.all(), "accepted") == 2
    review.undo(owner, project)
    assert states() == {"زيد": "proposed", "عمرو": "proposed", "إلى مصر": "accepted"}
    review.undo(owner, project)
    assert (fresh(egypt).quote, fresh(egypt).label, fresh(egypt).state) == ("مصر", scheme["Person"], "proposed")


def test_undo_leaves_what_a_colleague_has_changed_since(mark, owner, project, member):
    annotation = mark("زيد")
    review.decide(owner, annotation, 1, "accepted")
    review.decide(member("reviewer"), annotation, 2, "rejected")
    assert review.undo(owner, project) == []
    assert states() == {"زيد": "rejected"}


def test_a_rerun_replaces_only_what_nobody_has_touched(find, owner, mark):
    find(("زيد", 0.9), ("عمرو", 0.4), ("مصر", 0.9), ("قال", 0.2))
    kept = Annotation.objects.get(quote="مصر").pk
    review.decide(owner, Annotation.objects.get(quote="زيد"), 1, "rejected")
    mark("بغداد")
    find(("قال زيد", 0.9), ("مصر", 0.5), ("بغداد", 0.5), ("رحل", 0.5))
    assert states() == {"زيد": "rejected", "مصر": "proposed", "بغداد": "proposed", "رحل": "proposed"}
    assert Annotation.objects.count() == 4
    assert Annotation.objects.get(pk=kept).confidence == 0.5


def test_a_note_on_a_deleted_sentence_is_an_orphan_and_the_others_follow(add_text, mark, owner):
    old = add_text("حدثنا زيد. حدثنا يزيد.").version
    first, second = mark("حدثنا زيد.", within=old), mark("يزيد", within=old)
    new = corrections.correct(owner, old, 0, "حدثنا يزيد.")
    assert (fresh(first).is_orphan, fresh(first).version) == (True, old)
    assert [(each.pk, each.start, each.end) for each in Annotation.objects.touching(new.pk, 0, 99)] == [
        (second.pk, 6, 10)
    ]
    services.edit(owner, first, 2, {"span": (new, 0, 5, "حدثنا")})
    assert Annotation.objects.touching(new.pk, 0, 99).count() == 2


def test_annotations_in_other_passages_keep_their_words(add_text, owner, scheme):
    text = prose("A", 3000)
    old = add_text(text).version
    services.annotate_all(
        owner, scheme["Remark"], [(old.pk, start, start + 40) for start in range(0, len(text) - 40, 30)]
    )
    new = corrections.correct(owner, old, 1, store.load_pieces(old)[1].replace(" في ", " داخل هذه ", 3))
    corrected = "".join(store.load_pieces(new))
    followed = Annotation.objects.filter(is_orphan=False)
    assert all(each.version == new and corrected[each.start : each.end] == each.quote for each in followed)
    assert 1 <= Annotation.objects.filter(is_orphan=True).count() <= 6


def test_work_begun_before_a_correction_lands_on_the_new_version(mark, find, owner, version):
    new = corrections.correct(owner, version, 0, f"وقد {TEXT}".replace("بغداد", "البصرة"))
    find(("عمرو", 0.5), ("بغداد", 0.5))
    mark("زيد")
    assert mark("بغداد", note="not lost").is_orphan
    assert sorted(Annotation.objects.touching(new.pk, 0, 99).values_list("start", "quote")) == [
        (8, "زيد"),
        (29, "عمرو"),
    ]


def test_labelling_every_occurrence_labels_the_ticked_hits_once(browser, project, add_text, scheme):
    add_text("قال زيد لزيد ثم زيد")
    hits = browser.get(f"/p/{project.pk}/occurrences/", {"q": "زيد"}).context["hits"]
    assert not Annotation.objects.exists()
    ticked = [f"{hit.manuscript.current_id}:{hit.start}:{hit.end}" for hit in hits[:2]]
    for _again in range(2):
        browser.post(f"/p/{project.pk}/occurrences/", {"label": scheme["Person"].pk, "hit": ticked})
    assert sorted(Annotation.objects.values_list("quote", flat=True)) == ["زيد", "لزيد"]


def test_blind_work_is_hidden_until_opened_and_then_compared_and_settled(
    mark, member, owner, version, project, as_user
):
    one, other = member("annotator", "One"), member("reviewer", "Other")
    assignment = assignments.assign(owner, version, 0, version.length, [one, other], is_blind=True)
    secret = mark("زيد", one, note="secret")
    mark("زيد", other)
    mark("بغداد", one, "Place")
    mark("في بغداد", other, "Place")
    assert hidden_everywhere(as_user(other), project, version, secret, "secret")
    with pytest.raises(InputError, match="both have finished"):
        assignments.open_blind(other, assignment)
    assignments.open_blind(owner, assignment)
    assignment.refresh_from_db()
    # They differ on one word of nine; by chance they would on 81 - (7 * 6 + 1 + 1 * 2) of 81 pairs.
    assert (assignment.agreement["kappa"], assignment.agreement["span_f1"]) == (pytest.approx(1 - 9 / 36), 0.5)
    assert "Cohen" in as_user(one).get(assignment.get_absolute_url()).text
    (difference,) = assignments.compare(assignment)[1]
    assignments.settle(owner, assignment, difference.start, [0])
    assert assignments.accept_agreed(owner, assignment) == 1
    assert states() == {"زيد": "accepted", "بغداد": "accepted", "في بغداد": "rejected"}
    assert Annotation.objects.live().get(quote="زيد").note == "secret"


def test_an_accepted_annotation_does_not_vanish_into_a_blind_assignment(mark, member, owner, version):
    one, other = member("annotator", "One"), member("annotator", "Other")
    annotation = mark("زيد", one)
    review.decide(owner, annotation, 1, "accepted")
    assignments.assign(owner, version, 0, version.length, [one, other], is_blind=True)
    services.edit(one, annotation, 2, {"note": "A typo mended"})
    assert Annotation.objects.visible_to(other).exists()


def test_a_blind_assignment_can_be_opened_once_the_other_has_left(mark, member, owner, version):
    other = member("annotator")
    assignment = assignments.assign(owner, version, 0, version.length, [owner, other], is_blind=True)
    mark("زيد", other)
    other.memberships.all().delete()
    assignments.mark_finished(owner, assignment, True)
    assignments.open_blind(owner, assignment)
    assert Annotation.objects.visible_to(owner).exists()


def test_undo_keeps_the_new_label_when_the_old_one_is_gone(mark, owner, project, scheme):
    review.decide(owner, annotation := mark("زيد"), 1, "accepted", {"label": scheme["Place"]})
    scheme["Person"].delete()
    review.undo(owner, project)
    assert (fresh(annotation).state, fresh(annotation).label) == ("proposed", scheme["Place"])


def test_a_reviewers_correction_comes_back_with_a_conflict(mark, owner, project, browser):
    services.edit(owner, annotation := mark("زيد"), 1, {"note": "theirs"})
    fields = {"action": "accept", "after": annotation.pk, "certainty": 2, "revision": 1, "note": "mine"}
    card = browser.post(f"/p/{project.pk}/review/step/", fields).text
    assert "theirs</p>" in card
    assert "mine</textarea>" in card
