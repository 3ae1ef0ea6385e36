"""What carries out each kind of job. By name, so that this app imports none that use it. Each takes an Attempt."""

HANDLERS = {
    "run": "webapp.analyses.work:perform",
    "training": "webapp.analyses.training:perform",
    "abjad-table": "webapp.abjad.tables:perform",
    "publication": "webapp.publications.freezing:perform",
    "upload": "webapp.texts.importing:perform",
    "example": "webapp.texts.example:perform",
    "hadith-install": "webapp.hadith.installing:perform",
    "hadith-collection": "webapp.hadith.sorting:perform",
    "hadith-training": "webapp.hadith.training:perform",
    "project-export": "webapp.archives.exporting:perform",
    "project-import": "webapp.archives.importing:perform",
}

# What an idle worker calls now and then, to delete what has been kept long enough.
TIDIERS = ("webapp.texts.importing:clear_out", "webapp.archives.services:clear_out")
