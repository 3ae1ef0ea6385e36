import hashlib

import pytest

from nlp.abjad.letters import write
from nlp.abjad.specs import ABJAD
from nlp.abjad.tagger import trial
from nlp.abjad.tagger.model import built_in
from nlp.abjad.tagger.tuning import fine_tune
from nlp.messages import InputError
from webapp.analyses import services, training
from webapp.analyses.models import ModelFile, Run
from webapp.annotations import review
from webapp.annotations.models import State
from webapp.annotations.services import annotate
from webapp.jobs.services import cancel
from webapp.projects.services import delete_project
from webapp.texts.services import trash


@pytest.fixture
def text(add_text, decode):
    manuscript = add_text("\n".join(f"ورصدنا الكوكب فكان ارتفاعه {write(n)} درجة بالتقريب." for n in range(11, 39)))
    decode(manuscript, order="maghribi")
    return manuscript


@pytest.fixture
def reviewed(text, owner, project):
    assert review.decide_all(owner, project, project.annotations.all(), State.ACCEPTED) >= 24
    return text


def test_only_shared_decisions_in_living_texts_count(text, owner, project, scheme, browser):
    first, second, third, *_rest = project.annotations.order_by("start")
    review.decide(owner, first, 1, State.ACCEPTED)
    review.decide(owner, second, 1, State.REJECTED)
    review.decide(owner, third, 1, State.ACCEPTED, {"label": scheme["Person"]})
    annotate(owner, text.version, 0, 6, "ورصدنا", first.label, is_private=True)
    assert training.count_reviews(project, ABJAD) == {"accepted": 1, "rejected": 2}
    refused = browser.post(f"/p/{project.pk}/abjad/tuning/")
    assert (refused.status_code, "at least 20" in refused.text) == (422, True)
    trash(owner, project, [text.pk])
    assert training.count_reviews(project, ABJAD) == {"accepted": 0, "rejected": 0}


def test_a_run_uses_the_chosen_model_and_repeats_with_it(reviewed, owner, project, browser, work, decode, monkeypatch):
    orders = set()

    def briefly(examples, progress):
        orders.update(example.order for example in examples)
        return fine_tune(examples, progress, steps=2)

    monkeypatch.setattr(trial, "fine_tune", briefly)
    model = training.start_training(owner, project, ABJAD)
    work()
    model.refresh_from_db()
    assert (model.job.queue, orders, model.accepted) == ("gpu", {"maghribi"}, project.annotations.count())
    assert "kept back from training" in browser.get(f"/tagger/{model.pk}/").text
    assert hashlib.sha256(browser.get(f"/tagger/{model.pk}/file/").content).hexdigest() == model.sha256
    assert decode(reviewed).software["abjad"] == built_in().digest

    training.use_model(owner, model, True)
    assert "own fine-tuned model" in browser.get(f"/p/{project.pk}/runs/new/?method=abjad").text
    tuned = decode(reviewed)
    training.use_model(owner, model, False)
    again = services.repeat_run(owner, tuned)
    work()
    assert tuned.software["abjad"] == Run.objects.get(pk=again.pk).software["abjad"] == model.sha256
    assert decode(reviewed).software["abjad"] == built_in().digest

    with pytest.raises(InputError, match="need it to be repeated"):
        training.delete_model(owner, model)
    delete_project(owner, project, project.name)
    assert not ModelFile.objects.exists()


def test_one_training_at_a_time_and_an_unfinished_model_is_not_used(reviewed, owner, project, browser):
    model = training.start_training(owner, project, ABJAD)
    with pytest.raises(InputError, match="already"):
        training.start_training(owner, project, ABJAD)
    with pytest.raises(InputError, match="not finished"):
        training.use_model(owner, model, True)
    assert browser.get(f"/tagger/{model.pk}/file/").status_code == 404
    cancel(owner, model.job)
    assert [training.start_training(owner, project, ABJAD)] == list(project.trained_models.all())
