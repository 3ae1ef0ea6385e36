"""What must hold of a project for it to leave or to arrive."""

from nlp.messages import Message, _
from webapp.keeping import checking
from webapp.projects.models import Project

# Those that compare with a hash, and on which every page that shows a text relies.
_CHECKS = (checking.originals, checking.versions, checking.model_files)


def first_fault(project: Project) -> Message | None:
    for check in _CHECKS:
        for fault in check(checking.Scope(project)):
            return _("%(what)s: %(problem)s", what=fault.what, problem=fault.problem)
    return None
