"""How English chat messages greet and ask. The patterns see one sentence as lower-case words and spaced commas."""

_WH = r"(what|who|whom|whose|which|where|when|why|how)('?s|'re|'d|'ll)?"
_AUXILIARY = r"(is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may|might|must)"
_PRONOUN = r"(i|you|u|he|she|it|we|they|there)"
_DETERMINER = r"(the|a|an|my|your|his|her|our|their|this|that|these|those|any\w*|some\w*|every\w*)"
_PREPOSITION = r"""(in|on|at|to|for|from|by|with|of|about|after|before|since|until|till|during|under|over|between
    |through|into|around|against|among|within|near|according\ to)"""

# A message made only of these is small talk. Before or after other words they are skipped.
PLEASANTRIES = r"""
    (hi+|hello+|hey+|hiya|howdy|yo|greetings|(good\ )?(morning|afternoon|evening|night)(?=\ ,|$)
      |good\ (morning|afternoon|evening|night|day)|(good)?bye|see\ (you|ya)(\ (later|soon|tomorrow))?)
    (\ (there|again|all|everyone|everybody|guys|folks|team|bot))?
  | (many\ )?(thanks?(\ you)?|thx|ty|cheers)(\ (a\ lot|(so|very)\ much|again|anyway|bot|for\ \w+(\ \w+)?$))?
  | how\ (are|r)\ (you|u)(\ (doing|today))?$ | how('?s|\ is)\ it\ going$ | what'?s\ up$ | sup | are\ you\ there$
  | who\ are\ you$ | what\ can\ you\ do$ | nice\ to\ meet\ you | have\ a\ (nice|good|great)\ \w+$
  | ok(ay)? | alright | yeah | yep | nope | oh+ | ah+ | hm+ | um+ | wow | oops | lol | (ha){2,}h? | sorry | please | pls
  | excuse\ me | never\ ?mind | got\ it$ | i\ see$ | no\ (problem|worries)$ | (good|great|nice)\ (job|work|bot)$
  | well\ done$ | makes\ sense$ | you'?re\ welcome | (that|it)\ (helps|helped|works|worked)$
  | ((that'?s|that\ is|sounds|very|all)\ )?
    (yes|no|k|good|great|cool|nice|fine|perfect|awesome|excellent|right|wrong|correct|sure|helpful|help|test)
    (?=\ ,|$|\ than)
"""

# Words before a question that do not change it.
OPENERS = r"and|but|so|also|then|now|well|btw|by\ the\ way|anyway|quick\ question|question|bot"

# Statements that start as questions do.
TELLS = rf"""
    ^when\ ({_PRONOUN}|{_DETERMINER})\b(?!.*\ ,\ (what|who|where|which|how)\b)
  | ^(when|where)\ (?!{_AUXILIARY}\b|,)[^,]+\ ,\ (?!{_WH}\b|{_AUXILIARY}\ {_PRONOUN}\b|please)
  | ^(what|where|why|how)\ ({_PRONOUN}|{_DETERMINER})\b.*\w\ (is|was|are|were)\ \w
  | ^what\ an?\b | ^how\ to\ .*\ :\ \w | ^(which|what)\ (is\ why|means)\b
  | ^(should|had|were)\ {_PRONOUN}\ .*\ ,\ (?!{_WH}\b|or\b)
  | ^({_AUXILIARY}\ (not|be|been|have)|don'?t\ (?!{_PRONOUN}\b)|(will|may)\ (\d|(\w+\ )?{_AUXILIARY}\b))
"""

ASKS = rf"""
    ^({_PREPOSITION}\ |approximately\ |roughly\ |exactly\ ){{0,2}}{_WH}(\ |$)
  | ^(is|are|does|did|has|isn'?t|aren'?t|doesn'?t)\ (?!{_PREPOSITION}\b)\w
  | ^({_AUXILIARY}(n'?t)?|am|can'?t|won'?t)\ ({_PRONOUN}|any\w*)\ \w
  | ^(was|were|can|could|will|would|shall|should)\ {_DETERMINER}\b
  | ^(tell|show|give)\ (me|us)\b | ^remind\ (me|us)\ (?!to\b) | ^(explain|describe|define|look\ up)\ \w
  | ^(list|name|find|show)\ (the|all|an?|one|two|three|some|every)\b
  | ^(i\ (wonder|was\ wondering|(want|need|would\ like)\ to\ know)|i'?d\ like\ to\ know)\b
  | ^(any\ idea|any(one|body)\ knows?)\b
  | ^i\ (forgot|forget|(don'?t|can'?t)\ remember)\ {_WH}\b
"""

# Questions, unless they end with a full stop.
MAY_ASK = rf"""
    ^(was|were|can|could|will|would|shall|should|do)\ (?!{_PREPOSITION}\b|it\b|an?\b)\w+\ \w
  | \ [,:]\ ({_PREPOSITION}\ )?(what('?s)?|how\ \w+|(where|when|why|how)('?s|\ {_AUXILIARY})|who\ (do|does|did))\ \w
  | ^({_PREPOSITION}|if)\ [^,]+\ ,\ (who|which|{_AUXILIARY}\ {_PRONOUN})\ [^,]+$
  | ^({_PREPOSITION}|if)\ [^,]+\ (what|(where|when|why|how)\ {_AUXILIARY})\ (?!{_PRONOUN}\b)[^,]+$
  | (?<!know)(?<!that's)\ (what|whom|who|where|when)$
  | \ ({_PREPOSITION}|{_AUXILIARY})\ ((what|which)\ (?!{_PRONOUN}\b|{_DETERMINER}\b)\w+(\ of)?(\ \w+)?$
      |how\ (many|much)\b)
"""

# What follows "and" in a follow-up such as "and on Saturday".
FOLLOW_UP = rf"and\ (({_PREPOSITION}\ )({_DETERMINER}\ )?\w+(\ \w+)?|({_DETERMINER}\ )?\w+)"
