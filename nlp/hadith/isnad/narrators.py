"""The narrators of an isnad as it names them. No name is identified with a person."""

import operator
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from nlp.hadith.isnad.cues import HANGING, LINKS, OPENERS, SAYINGS, SWITCH, forms
from nlp.messages import _
from nlp.results import Edge, Graph, Label, Node
from nlp.text import Tokens, normalise, tokenise
from nlp.text.alphabet import without_marks

_THAT = forms("أن أنه أنها أنهما أنهم", ("",))
_TOGETHER = forms("جميعا كلاهما كلهم كلاهم قالا قالوا", ("",))
_KIN = forms("بن ابن بنت ابنة أبو أبي أبا أم عبد عبيد مولى", ("",))
_RELATIVES = forms("أبي أبيه أباه أبيها جده جدي جدته جدتي أمه أمي عمه عمي عمته أخي أخيه خاله خالته رجل رجلا", ("",))
_WAW_NAMES = forms(
    "وكيع وهب وهيب وهبان واصل وائل واقد ورقاء وراد واثلة وبرة وردان وحشي وابصة وقدان واسع وليد وضاح واهب", ("",)
)
_NO_NAME = (
    forms("رضي رحمه صلى عليه عليها في من إلى عند مع به بهذا بذلك هذا ذلك حين يوم لما ما لا ثم قد إذا إذ إني إنما")
    | forms("كان كانت كنت كنا أنا هو هي هذه قراءة إملاء لفظا اللفظ حديث حديثا الحديث مثله بمثله نحوه بنحوه المعنى غيره")
    | forms("سأل سألت سألنا قلت قلنا رأيت رأى دخلت دخلنا أتيت ذكر كتب زعم يرفعه رفعه يبلغ أو الآخر الآخران الآخرون يا")
    | forms("تقاربا ألفاظهم بمعناه بإسناده فيما أخبرت له عنه مرة أيضا النبي رسول")
    | forms("يذكر يخطب يسأل سئل لم ليس كل كما مما ممن الذي فيه منه قوله زاد رواية لعله لقد أحدهما بعضهم")
    | forms("مثل بمثل نحو بنحو بمعنى الإسناد بإسناد أما")
)
_GLOSSES = forms("يعني يعنون يعنيان هو وهو", ("",))
_CALLED = forms("يقال يدعى يسمى اسمه اسمها", ("",))
_LONGEST_NAME, _LONGEST_ISNAD = 12, 1000
"""In words."""


@dataclass(frozen=True)
class Narrator:
    name: str
    """As written, without vowel marks."""
    start: int
    end: int


@dataclass(frozen=True)
class Chain:
    steps: list[list[Narrator]]
    """From the compiler's teacher back. A step has several narrators where the isnad names them side by side."""
    complete: bool = True
    """False for a chain that breaks off at `ح` when the wording does not show where it joins the last one."""


@dataclass
class _Run:
    steps: list[list[Narrator]] = field(default_factory=list)
    meeting: int | None = None
    """The step that follows words such as `كلاهما`, at which earlier chains join this one."""
    fork: int | None = None
    """The step from which the isnad gives one narrator's wording, to be followed by another's."""


def chains(text: str, matn_start: int) -> list[Chain]:
    """Empty for a report without an isnad. A chain that `ح` cuts short goes on with the narrators that it shares."""
    found: list[Chain] = []
    shared: list[list[Narrator]] | None = None
    for run in reversed(_runs(tokenise(text[:matn_start]).with_waw_attached())):
        rest = _rest(run.steps[-1], found, shared) if found else []
        found.insert(0, Chain(run.steps + (rest or []), rest is not None))
        if run.meeting is not None and run.meeting < len(run.steps):
            shared = found[0].steps[run.meeting :]
    return found


def _rest(last: list[Narrator], later: list[Chain], shared: list[list[Narrator]] | None) -> list[list[Narrator]] | None:
    """How a chain goes on: after the one place where a later chain repeats its last name, or from `كلاهما`."""
    ends = [_parts(narrator) for narrator in last if _key(narrator) not in _RELATIVES]
    for chain in later:
        for fits in (operator.eq, lambda one, other: one[: len(other)] == other[: len(one)]):
            places = [
                index
                for index, step in enumerate(chain.steps)
                if any(fits(end, _parts(narrator)) for end in ends for narrator in step)
            ]
            # A name's beginning alone proves less than the compiler's own word on where the chains meet.
            if len(places) == 1 and chain.complete and (fits is operator.eq or shared is None):
                return chain.steps[places[0] + 1 :]
    return shared


def _parts(narrator: Narrator) -> list[str]:
    return [part.removeprefix("ال") for part in _key(narrator).split()]


def _runs(tokens: Tokens) -> list[_Run]:
    words, runs = tokens.slice(0, _LONGEST_ISNAD).words(), [_Run()]
    signs = [index for index, word in enumerate(words) if _is_sign(word) or (not index and word in HANGING)]
    for index, stop in zip(signs, [*signs[1:], len(words)], strict=False):
        word, before = words[index], words[index - 1] if index else ""
        if word == SWITCH or (word in OPENERS and word.startswith("و") and before not in SAYINGS):
            runs.append(_Run())
        steps = runs[-1].steps
        if word in _TOGETHER and steps and len(steps[-1]) == 1:
            runs[-1].meeting = len(steps)
        first = index + 1
        if first < stop and words[first] in (("علي",) if "قر" in word else ("لي", "لنا", "به")):
            first += 1
        named = list(_names(tokens, words, first, stop))
        if word not in LINKS:
            # After "he said" comes speech more often than a name, or else the name of the one who is speaking.
            known = [{*_key(narrator).split(), "ابن"} for step in steps for narrator in step]
            # Past the last few narrators, only a name such as "Ibn Bashshar" is sure to mean one already named.
            speakers = [
                one
                for one in named
                if any(set(_key(one).split()) <= parts for parts in known[-4 * (not one.name.startswith("ابن ")) :])
            ]
            named = [one for one in named if _is_like_name(one) and one not in speakers]
            if speakers and word == "وقال" and (fork := runs[-1].fork) is not None and fork < len(steps):
                runs.append(_Run(steps := steps[:fork]))
            if speakers and word in SAYINGS:
                runs[-1].fork = len(steps)
        if named and word == "وعن" and steps:
            steps[-1] += named
        elif named:
            steps.append(named)
    return [run for run in runs if run.steps]


def _is_sign(word: str) -> bool:
    return word in LINKS or word in SAYINGS or word in _THAT or word in _TOGETHER or word == SWITCH


def _is_like_name(narrator: Narrator) -> bool:
    parts = normalise(narrator.name).split()
    return len(parts) == 1 or bool(_KIN & set(parts[:2]))


def _binds(before: str, word: str) -> bool:
    """Whether the word belongs to the name whatever it is, as after `بن`. `عبد` and `عبيد` may also end a name."""
    if before in ("عبد", "عبيد"):
        return word.startswith("ال") and word not in _NO_NAME
    # In "a man called…", the name is still to come.
    return before in _CALLED or (before in _KIN and before not in _RELATIVES)


def _names(tokens: Tokens, words: list[str], first: int, stop: int) -> Iterator[Narrator]:
    """The names between two signs: one, or several joined by waw."""
    start, joined = first, False
    for index in range(first, stop + 1):
        word = words[index] if index < stop else ""
        bound = index > start and _binds(words[index - 1], word)
        if word in _GLOSSES and index > start and index + 1 < stop and words[index + 1] in _KIN:
            continue
        over = not word or (word in _NO_NAME and not bound) or index - start >= _LONGEST_NAME
        if over or (index > start and word.startswith("و") and word not in _WAW_NAMES and not bound):
            last = index - (index - start > 1 and words[index - 1] in ("زوج", "صاحب", "خادم", "مولي"))
            # The boundary may cut "a man called" off from his name.
            while last > start and (words[last - 1] in _CALLED or words[last - 1] in ("له", "لها")):
                last -= 1
            if last > start and words[start] != "و":
                yield _narrator(tokens, start, last, joined)
            if over:
                return
            start, joined = index, True


def _narrator(tokens: Tokens, first: int, last: int, joined: bool) -> Narrator:
    start, end = tokens.span(first, last)
    if joined:
        start += 1
        while not without_marks(tokens.text[start]).strip() and start + 1 < end:
            start += 1
    return Narrator(" ".join(re.findall(r"\w+", without_marks(tokens.text[start:end]))), start, end)


def _key(narrator: Narrator) -> str:
    """The name whatever its spelling and case, and without a gloss."""
    name = re.split(f" (?:{'|'.join(_GLOSSES)}) ", normalise(narrator.name))[0]
    return re.sub(r"\bاب[اي] ", "ابو ", name).replace(" ابن ", " بن ").replace("عبدال", "عبد ال")


def graph(reports: Iterable[tuple[Label, list[Chain]]]) -> Graph:
    """The chains of parallels as one graph. An edge runs from teacher to pupil, and the last pupil is the report."""
    numbers: dict[tuple[str | int, ...], int] = {}
    nodes: list[Node] = []
    weights: Counter[tuple[int, int]] = Counter()

    def number(key: tuple[str | int, ...], node: Node) -> int:
        if key not in numbers:
            numbers[key] = len(nodes)
            nodes.append(node)
        return numbers[key]

    for index, (label, own) in enumerate(reports):
        report, edges = number((index,), Node(label, _("Report"), stressed=True)), set()
        for chain in own:
            pupils, met = [report], Counter[str]()
            for step in chain.steps:
                teachers = []
                for narrator in step:
                    met[name := _key(narrator)] += 1
                    # "His father" is another man for each pupil, and so is a name that comes twice in one chain.
                    key: tuple[str | int, ...] = (name, *pupils) if name in _RELATIVES else (met[name], name)
                    teachers.append(number(key, Node(narrator.name, _("Narrator"))))
                edges |= {(teacher, pupil) for teacher in teachers for pupil in pupils}
                pupils = teachers
        weights.update(edges)
    return Graph(
        title=_("The chains of narrators"),
        caption=_(
            "Narrators are joined by their names as written. One name may stand for two people, "
            "and one person may appear under two names."
        ),
        nodes=nodes,
        edges=[Edge(teacher, pupil, weight) for (teacher, pupil), weight in sorted(weights.items())],
        weight_label=_("Reports"),
    )
