"""Part of speech, inflection and lemma of unvowelled words, with their attached particles left on."""
