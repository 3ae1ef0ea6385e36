"""Made-up Arabic for tests. Each "author" has habits of his own among the same common words."""

import random

COMMON = """
    في من على إلى أن لا ما هذا ذلك كان قد ثم إذا لم عن هو التي الذي كل أو به له فيه إلا حتى بين عند قال وهو لأن فإن
    كما غير بعض وقد ولا وإن أما إنما لكن بل مع بعد قبل حيث أيضا كذلك هذه تلك ليس يكون إذ لما منه عليه فلا وكان أي سوى
""".split()
STEMS = "علم كتب درس نظر حكم سفر بلد نهر جبل قلم ورق سوق شجر حجر مطر قمر زرع طلب جمع شرح نقل حسب وزن رسم عقد".split()
RARE = [
    f"{prefix}{stem}{suffix}"
    for stem in STEMS
    for prefix in ("", "ال", "وال", "بال", "م")
    for suffix in ("", "ة", "ات", "ين")
]


def prose(author, words=1500, seed=0):
    habits = random.Random(author)
    weights = [habits.lognormvariate(0, 1) for _ in COMMON]
    chance = random.Random(f"{author} {seed}")
    drawn = [
        chance.choices(COMMON, weights)[0] if chance.random() < 0.55 else chance.choice(RARE) for _ in range(words)
    ]
    return "\n".join(" ".join(drawn[first : first + 60]) + "." for first in range(0, words, 60))


def markdown(body, title="رسالة في المذاكرة", author="الكاتب"):
    header = f"#META# 010.AuthorNAME\t:: {author}\n#META# 020.BookTITLE\t:: {title}"
    return f"######OpenITI#\n{header}\n#META#Header#End#\n{body}"
