#!/usr/bin/env python
"""Writes the shipped word frequencies, from the `wordfreq` package. See docs/model-card.md."""

from collections import Counter

import wordfreq

from textdet2.model_zoo.language import WORD_PRIOR
from textdet2.text.language import WordPrior, bare

LANGUAGES = {"en": 1.0, **dict.fromkeys(("de", "es", "fr", "it", "ms", "nl", "pt"), 0.03)}
WORDS = 100_000
CREDIT = """\
# Each line has a Zipf frequency, the log10 of uses in a billion words, and the words that have it.
# Adapted from wordfreq 3 by Robyn Speer (https://github.com/rspeer/wordfreq), under CC BY-SA 4.0
# (https://creativecommons.org/licenses/by-sa/4.0/). Its sources include Google Books Ngrams, the
# Leeds Internet Corpus, Wikipedia, ParaCrawl, OPUS OpenSubtitles, and the freely available SUBTLEX
# lists by Marc Brysbaert et al.
"""

if __name__ == "__main__":
    shares: Counter[str] = Counter()
    for language, weight in LANGUAGES.items():
        for word, share in wordfreq.get_frequency_dict(language).items():
            if (letters := bare(word)).isascii() and letters.isalpha():
                shares[letters] += weight * share
    prior = WordPrior.from_shares(dict(shares.most_common(WORDS)))
    WORD_PRIOR.write_text(CREDIT + prior.to_text(), encoding="utf-8")
