"""English words whose hyphen is real even at the end of a line."""

# Matched against the whole word. Forms that also begin or end plain words ("re-", "in-", "-ly") are left out.
HYPHENATED = r"""
    (well|self|half|cross|high|low|long|short|full|third|first|world|open|real|one|two|three|four|five|e|x)-
        (?!(ing|ed|er|est|ly|ness|ish|ity|way|light|hood|self|fold|teen|ize|ise|ization)s?$)\w+
  | (twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|non)-(?!sense|theless)\w+
  | \w+-(based|known|free|friendly|specific|related|oriented|driven|owned|level|term|scale|only|old|year|class|made)
  | (part|run)-time | (built|check|sign|opt|drop)-(in|out) | (follow|sign|pop|start)-up | so-called | wi-fi
"""
