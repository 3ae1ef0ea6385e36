"""Is a text closer to an author's secure works or to an alternative set, judged by its short patterns of words?

After Volkovich (2020), "A Short-Patterning of the Texts Attributed to Al Ghazali: A 'Twitter Look' at the Problem".
We depart from the paper in these ways:

- Validation works are split off before the smaller side is multiplied, and the threshold suits that honest accuracy.
- A round is tried a limited number of times. Copies are weights, and training stops once the chunks are learned.
- The Qur'an, shared passages and later notes on hadith sources are set aside, and typing habits are levelled.
- Vectors are trained on the run's texts unless others are given. A word without one keeps its place as a blank.
- A chunk gets one tag in a round, where the paper tags two pieces of it.
- A cluster is reported as nearness only. A verdict on authorship needs the default verifier's agreement.
"""
