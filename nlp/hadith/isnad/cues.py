"""The words by which one narrator passes a report to the next."""

from nlp.text import normalise


def forms(words: str, prefixes: tuple[str, ...] = ("", "و", "ف")) -> frozenset[str]:
    return frozenset(prefix + word for word in normalise(words).split() for prefix in prefixes)


OPENERS = forms(
    "حدثنا حدثني حدثناه حدثنيه حدثنيها أخبرنا أخبرني أخبرناه أخبرنيه أنبأنا أنبأني أنبأناه", ("", "و")
) | forms("ثنا", ("", "و"))
"""The words with which a compiler begins a report."""

SHORTENED = forms("نا أنا ثني دثنا قثنا أبنا أنبا أرنا", ("",))
"""Copyists' short forms. Some are also everyday words, so they prove no chain by themselves."""

LINKS = (
    OPENERS
    | SHORTENED
    | forms(
        "حدثنا حدثني أخبرنا أخبرني حدثه حدثها حدثهم حدثهما حدثته حدثتها حدثتني حدثتنا حدثاه حدثوه حدث حدثت يحدث تحدث "
        "يحدثه يحدثنا يحدثان أخبره أخبرها أخبرهم أخبرهما أخبرته أخبرتها أخبرتني أخبرتنا أخبراه أخبروه أخبر يخبر تخبر "
        "أنبأه نبأنا سمعت سمع سمعا سمعنا سمعته قرأت قرأنا قرئ روى رواه روي يروي يرويه"
    )
    | forms("عن", ("", "و"))
)

SAYINGS = forms("قال قالت قالا قالوا قالتا يقول تقول يقولان")
SWITCH = "ح"
"""Stands between two chains that lead to one matn."""

HANGING = forms("وقال وقالت وزاد زاد وزادني وزادنا ويذكر تابعه وتابعه وبإسناده وبه وبهذا", ("",))
"""First words of a chain that leaves out the compiler's own teachers."""
