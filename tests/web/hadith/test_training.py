"""A project's own topic models."""

import pytest

from nlp.hadith import specs
from nlp.hadith.topics.model import TopicModel
from nlp.messages import InputError
from tests.hadith_samples import labelled
from webapp.annotations import review
from webapp.hadith import services
from webapp.hadith.models import Collection, Training
from webapp.hadith.training import start_training
from webapp.projects.services import create_project


@pytest.fixture
def trained(work):
    def finish():
        work()
        training = Training.objects.latest("pk")
        assert training.job.is_done, training.job.error
        return training

    return finish


@pytest.mark.parametrize("trainer", specs.TRAINERS, ids=lambda trainer: trainer.id)
def test_each_method_learns_a_sheets_own_scheme(
    trainer, browser, project, collection, add_sheet, trained, finished, exported
):
    lessons = add_sheet(labelled(), "Labelled")
    form = browser.get(f"/p/{project.pk}/hadith/models/new/", {"trainer": trainer.id}).context["form"]
    fields = {field.name: field.value() for field in form if field.value() is not None}
    assert fields["teaching"] == "own"
    browser.post(f"/p/{project.pk}/hadith/models/new/", fields | {"trainer": trainer.id, "collections": [lessons.pk]})
    training = trained()
    assert "of unseen reports" in browser.get(training.get_absolute_url()).text
    assert TopicModel.from_bytes(browser.get(f"/topic-models/{training.pk}/file/").content).about.method == trainer.id
    browser.post(f"/c/{collection.pk}/again/", {"training": training.pk})
    assert exported(finished(collection))[1][0]["Suggested topic 1"] == "Fasts"
    assert not project.annotations.filter(version=collection.text.version, label__name="Topic: Fasting").exists()


def test_only_accepted_topics_are_learnt_from_review(owner, project, collection, trained):
    with pytest.raises(InputError, match="Review some reports first"):
        start_training(owner, project, "Again", "reviewed", [collection.pk])
    review.decide_all(owner, project, project.annotations.exclude(label__name="Topic: Sales"), "accepted")
    start_training(owner, project, "Again", "reviewed", [collection.pk])
    assert (trained().topics, trained().report_count) == (["Fasting", "Purification"], 3)


def test_the_library_can_teach_beside_the_reviewed_reports(owner, project, library, collection, trained):
    review.decide_all(owner, project, project.annotations.filter(label__name="Topic: Sales"), "accepted")
    start_training(owner, project, "Both", "reviewed", [collection.pk], with_library=True)
    assert (trained().topics, trained().report_count) == (["Fasting", "Purification", "Sales"], 6)


def test_chapter_titles_can_be_the_topics(owner, project, library, trained):
    start_training(owner, project, "Bukhari", "chapters", [Collection.objects.get(slug="bukhari").pk])
    assert trained().topics == ["كتاب الصوم", "كتاب الوضوء"]


def test_another_projects_reports_and_models_are_out_of_reach(owner, project, add_sheet, trained, finished, browser):
    lessons, other = add_sheet(labelled(5)), create_project(owner, "Other")
    with pytest.raises(InputError, match="no topic column"):
        start_training(owner, other, "Theirs", "own", [lessons.pk])
    start_training(owner, project, "Mine", "own", [lessons.pk])
    training = trained()
    Training.objects.update(project=other)
    assert browser.post(f"/c/{lessons.pk}/again/", {"training": training.pk}).status_code == 422


def test_a_deleted_models_suggestions_stay(owner, project, add_sheet, trained, finished, browser):
    lessons = add_sheet(labelled(5))
    start_training(owner, project, "Mine", "own", [lessons.pk])
    services.run_again(owner, lessons, training := trained())
    assert browser.post(f"/topic-models/{training.pk}/delete/").status_code == 422
    finished(lessons)
    browser.post(f"/topic-models/{training.pk}/delete/")
    assert not Training.objects.exists()
    assert "by the model <bdi>Mine</bdi>" in browser.get(lessons.get_absolute_url()).text
