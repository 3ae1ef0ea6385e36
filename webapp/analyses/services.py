"""Starting, repeating and deleting runs."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from nlp import methods
from nlp.messages import InputError, Message
from nlp.specs import Method, Value
from webapp.accounts.models import User
from webapp.analyses.inputs import as_works, record_inputs
from webapp.analyses.models import Run, RunInput, TrainedModel
from webapp.jobs.services import submit
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require

TITLES_NAMED = 2


class Unfit(InputError):
    """The chosen texts do not suit the method. It holds every reason, so that all can be mended at once."""

    def __init__(self, problems: list[Message]) -> None:
        super().__init__(problems[0])
        self.problems = problems


def start_run(
    user: User,
    project: Project,
    method: Method,
    chosen: Mapping[str, Sequence[int]],
    parameters: Mapping[str, Value] | None = None,
    seed: int = 0,
) -> Run:
    """`chosen` gives the manuscripts' ids for each of the method's roles."""
    require(user, Permission.RUN, project)
    inputs = record_inputs(project, method, chosen)
    return _start(user, project, method, inputs, parameters or {}, seed, model_in_use(project, method))


def model_in_use(project: Project, method: Method) -> TrainedModel | None:
    return project.trained_models.filter(method_id=method.id, is_used=True).first()


def repeat_run(user: User, run: Run) -> Run:
    """With the recorded versions, exclusions, settings, seed and model, whatever has been edited since."""
    require(user, Permission.RUN, run.project)
    inputs = list(run.inputs.all())
    for each in inputs:
        each.pk = None
    return _start(user, run.project, methods.get(run.method_id), inputs, run.parameters, run.seed, run.model)


@transaction.atomic
def _start(
    user: User,
    project: Project,
    method: Method,
    inputs: list[RunInput],
    parameters: Mapping[str, Value],
    seed: int,
    model: TrainedModel | None,
) -> Run:
    settings = method.settings(parameters)
    if problems := method.problems(as_works(inputs), settings):
        raise Unfit(problems)
    titles = [each.title for each in inputs if each.role == method.roles[0].name]
    more = f" \u200e(+{len(titles) - TITLES_NAMED})" if len(titles) > TITLES_NAMED else ""
    run = Run.objects.create(
        project=project,
        job=submit(user, project, "run", method.queue),
        title=" · ".join(title[:250] for title in titles[:TITLES_NAMED]) + more,
        method_id=method.id,
        method_version=method.version,
        parameters=settings,
        seed=seed,
        model=model,
    )
    for each in inputs:
        each.run = run
    RunInput.objects.bulk_create(inputs)
    return run


def delete_run(user: User, run: Run) -> None:
    require(user, Permission.RUN if run.job.created_by == user else Permission.MANAGE, run.project)
    run.job.delete()
