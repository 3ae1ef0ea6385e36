import pytest

from nlp.abjad.specs import ABJAD
from tests.prose import markdown
from webapp.analyses.services import start_run


@pytest.fixture
def decode(owner, project, work):
    def run(manuscript, **parameters):
        started = start_run(owner, project, ABJAD, {"texts": [manuscript.pk]}, parameters)
        work()
        started.refresh_from_db()
        assert started.job.is_done, started.job.error
        return started

    return run


@pytest.fixture
def zij(upload):
    book = markdown(
        "# ورصدنا الميل كله فوجدناه كج له بالتقريب.\nPageV02P014\n"
        "# مال وعشرة أجذاره يعدل تسعة وثلاثين درهما.\nPageV02P015\n"
    )
    return upload({"zij": book}).outcomes.get().manuscript
