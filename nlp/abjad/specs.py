from nlp.messages import _
from nlp.specs import Method, Parameter, Role, Trainer

NUMERAL = _("Abjad numeral")
CHRONOGRAM = _("Chronogram")
EQUATION = _("Equation")
"""The labels of the findings. Only those labelled NUMERAL are examples for fine-tuning."""

MODEL = "abjad"
"""The tagger's name in `Request.models` and `Result.models`."""

ORDER = Parameter(
    name="order",
    label=_("Letter values"),
    default="eastern",
    help=_("The two orders differ in س ص ض ظ غ ش only: صه is 95 in the East and 65 in the Maghrib."),
    choices={"eastern": _("Eastern"), "maghribi": _("Maghribi")},
    advanced=False,
)

TRAINER = Trainer(NUMERAL, "nlp.abjad.tagger.trial:train", min_findings=20, max_findings=20_000)

ABJAD = Method(
    id="abjad",
    version=2,
    question="find",
    title=_("Abjad numerals, chronograms and equations"),
    summary=_(
        "Finds numbers written in letters, dates hidden in verse and equations in words, and gives their values."
    ),
    citation="Hadj Mohammed, D. and Bensaou, N. (2022). Abjad numerals recognition in medieval Arabic "
    "mathematical texts. CEUR Workshop Proceedings 3266.",
    roles=(Role("texts", _("Texts"), _("The texts to search."), min_words=0),),
    parameters=(ORDER,),
    function="nlp.abjad.method:find",
    queue="gpu",
    trainer=TRAINER,
)

METHODS: tuple[Method, ...] = (ABJAD,)
