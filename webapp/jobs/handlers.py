"""What carries out each kind of job. By name, so that this app imports none that use it. Each takes an Attempt."""

HANDLERS = {
    "run": "webapp.analyses.work:perform",
    "training": "webapp.analyses.training:perform",
    "upload": "webapp.texts.importing:perform",
    "example": "webapp.texts.example:perform",
}
