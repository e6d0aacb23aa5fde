"""Generates short statements and questions with their trees. Treebanks hold few of them, and chats little else.

A rule is `NAME = option | option`, and an option is a row of items. One item is the head; each other one ends in
`>relation` and depends on it. An item is a rule's name, a word class of `treebank_words`, `#shapes` for a value, or
`word,word/TAG/features`. A trailing `?` keeps an item one time in three. `NAME.Acc` sets `$c` inside the rule, and
`$g` is one gender, or the plural, for a whole option.
"""

import random

from knowqa_engine.training.treebank import Token, Tree
from knowqa_engine.training.treebank_noise import code, nonsense
from knowqa_engine.training.treebank_words import Words

_ENGLISH = """
TOP = S ./PUNCT>punct | S ./PUNCT>punct | S ./PUNCT>punct | Q ?/PUNCT>punct | NOTE
S = DO | DO | DO | BE | BE | BE | WHEN>obl:unmarked DO | THEN>advmod DO | AFTER>obl DO | THEN>advmod BE
DO = SUBJ>nsubj ADV>advmod? VP | SUBJ>nsubj VP | SUBJ>nsubj VP | SUBJ>nsubj VP | WHO>nsubj VP | THING>nsubj NOW
  | WHO>nsubj NOW | THING>nsubj:pass WAS>aux:pass DONE | THING>nsubj:pass has/AUX>aux been/AUX>aux:pass DONE
  | SUBJ>nsubj did,does,will,might/AUX>aux NOT>advmod? BASE | SUBJ>nsubj IS>aux ING | SUBJ>nsubj VP ANDVP>conj
  | there/PRON>expl is,was,'s/VERB/Number=Sing|VerbForm=Fin SOME>nsubj PP>obl | WHO>nsubj HAS NP>obj PP>obl?
  | PLURAL>nsubj vt.base NP>obj | THING>nsubj costs,weighs,takes/VERB/Tense=Pres|VerbForm=Fin AMOUNT>obj
VP = vt.past NP>obj PP>obl | vt.past NP>obj PP>obl? | vt.past NP>obj HERE>advmod | vi.past PP>obl | vi.past TO>obl
  | vt.past OBJ>obj TO>obl | vi.past back,over/ADV>advmod TO>obl | vt.past PRT>compound:prt NP>obj HERE>advmod?
  | vt.past OBJ>obj PRT>compound:prt PP>obl? | vi.past PP>obl WHEN>obl:unmarked | vi.past PP>obl AT>obl
  | vt.past NP>obj PP>obl? WHEN>obl:unmarked | GAVE PERSON>iobj NP>obj | vt.past THING>obj TOVALUE>obl
  | vt.past THING>obj FROM>obl TO>obl | vt.past NP>obj
ANDVP = and,but/CCONJ>cc VP
NOW = vt.s NP>obj PP>obl? | vi.s PP>obl | vi.s AT>obl | HAS NP>obj | vi.s PP>obl
DONE = vt.done PP>obl | vt.done TOVALUE>obl | vt.done AT>obl | vt.done BY>obl:agent
HAS = has,has,had/VERB/Number=Sing|VerbForm=Fin
SOME = a,an/DET>det NOM
BASE = vt.base NP>obj PP>obl? | vi.base PP>obl
ING = vt.ing NP>obj | vi.ing PP>obl
GAVE = gave,sent,lent,handed,showed,passed,sold,brought/VERB/Tense=Past|VerbForm=Fin
BE = ANY>nsubj IS>cop MOD>advmod? PRED | ANY>nsubj IS>cop PRED | THING>nsubj IS>cop ADV>advmod? VALUE
  | PLURAL>nsubj are,were/AUX>cop QUALITY | THING>nsubj IS>cop ADV>advmod? AT AT>obl? | PERSON>nsubj IS>cop PRED
PRED = PP | PP | QUALITY | QUALITY | SOME | NP | SIDE | either/CCONJ>cc:preconj PP OR>conj
QUALITY = adj | adj OF>obl | adj PP>obl | comparative THAN>obl
SIDE = north,south,east,west,left,right,ahead/ADV OF>obl | next,close/ADV TO>obl
  | to,on,at/ADP>case the/DET>det left,right,top,back,side,end/NOUN/Number=Sing OF>nmod
OR = or/CCONJ>cc NP | or/CCONJ>cc PP
NOTE = NOM COLON>punct VALUE>appos | vt.past NP>obj PP>obl | NOM>nsubj IS>cop PRED | NOM>nsubj IS>cop VALUE
  | NOM>nsubj IS>cop AT AT>obl? | NOM>nsubj vi.past TOVALUE>obl | NOM>nsubj IS>cop PP
COLON = :,-,=/PUNCT
Q = where,when/ADV IS>cop ANY>nsubj | what,who/PRON IS>cop THING>nsubj | where/ADV IS>cop ANY>nsubj PP>obl
  | who/PRON>nsubj VP | who/PRON>nsubj NOW | WH>obj DID>aux SUBJ>nsubj vt.base PP>obl?
  | where,when,why,how/ADV>advmod DID>aux SUBJ>nsubj BASE | IS>cop ANY>nsubj PRED | DID>aux ANY>nsubj BASE
  | WH>obj IS>aux PERSON>nsubj vt.ing | STRANDED | WH IS>cop ANY>nsubj | WH>nsubj IS>cop PRED
STRANDED = what/PRON>obl IS>cop ANY>nsubj adj of,to,about/ADP>obl
WH = what/PRON | what,which/DET>det noun.Sing | MANY>amod noun.Plur
MANY = how/ADV>advmod many/ADJ
DID = did,does,do,will/AUX
IS = is,is,is,is,was,'s/AUX/Number=Sing|VerbForm=Fin
WAS = was,is,got/AUX/Number=Sing|VerbForm=Fin
NOT = not,n't/PART
MOD = not/PART | ADV | no/ADV>advmod longer/ADV
ADV = now,still,also,just,already,probably/ADV
THEN = then,afterwards,later,now,maybe/ADV
AFTER = after,before/ADP>case that/PRON | following/VERB>case that/PRON
HERE = there,there,here,again,upstairs,home/ADV
PRT = up,up,down,off,out/ADP
SUBJ = PERSON | PERSON | PERSON | WHO | I,we,they/PRON | PERSON AND>conj | NP
WHO = PERSON | PERSON | he,she/PRON/Number=Sing
AND = and/CCONJ>cc PERSON
PERSON = name | name | name | name | name name>flat
ANY = THING | THING | PERSON | WHO
THING = NP | NP | NP | NP | NP | NP | the/DET>det NOM OF>nmod | the/DET>det NOM FOR>nmod | it/PRON/Number=Sing
OBJ = NP | NP | it,them/PRON
NP = the/DET>det NOM | the/DET>det NOM | the/DET>det NOM | the,the,a/DET>det NOM | the/DET>det PLURAL
  | the/DET>det NOM | my,our,his,her/PRON>nmod:poss NOM | OWNER>nmod:poss NOM
OWNER = name 's/PART>case
NOM = noun.Sing | noun.Sing | noun.Sing | adj>amod noun.Sing | noun.Sing>compound noun.Sing
PLURAL = noun.Plur | noun.Plur | adj>amod? noun.Sing>compound? noun.Plur
PLACE = NP | NP | NP | NP | NP | NP | PERSON | PLURAL | noun.Sing #9,99,999,A9,99A>flat | the/DET>det NOM OF>nmod
PP = in,in,in,in,on,on,at,to,inside,under,behind,above,below,near,into,with,from/ADP>case PLACE
TO = to/ADP>case PLACE | to/ADP>case NP | to/ADP>case PERSON
FROM = from/ADP>case PLACE
OF = of/ADP>case NP | of/ADP>case NP | of/ADP>case PLURAL
FOR = for,to/ADP>case NP
BY = by/ADP>case PERSON
THAN = than/ADP>case PLACE
TOVALUE = to/ADP>case VALUE | to/ADP>case DATE | to/ADP>case CLOCK
VALUE = # | # | # | AMOUNT | name | #w@w.com,w.w@w.org,w-w | #9,99,999>nummod name>compound noun.Sing
AMOUNT = #$9,$99,$9.99,$999,€99,£9.99,99% | #9,99,999>nummod noun.Plur
AT = on,by,until/ADP>case DATE | at/ADP>case CLOCK
CLOCK = #9:99,19:99,9,9pm | #9,9:99>nummod am,pm/NOUN/Number=Sing | noon,midnight/NOUN/Number=Sing
DATE = DAY | DAY | #9,19,29 MONTH>nmod:unmarked | MONTH #9,19,29,9th>nummod
DAY = Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday/PROPN/Number=Sing
MONTH = January,February,March,April,May,June,July,August,September,October,November,December/PROPN/Number=Sing
WHEN = yesterday,today,tomorrow,tonight/NOUN/Number=Sing | this/DET>det PERIOD | last,next/ADJ>amod PERIOD
PERIOD = morning,afternoon,evening,night,week,month,year/NOUN/Number=Sing
"""

_RUSSIAN = """
TOP = S ./PUNCT>punct | S ./PUNCT>punct | S ./PUNCT>punct | Q ?/PUNCT>punct
S = DO | DO | DO | BE | BE | THEN>advmod DO
DO = name.Nom.Masc>nsubj VP.Masc | name.Nom.Fem>nsubj VP.Fem | я,он/PRON/Case=Nom|Number=Sing>nsubj VP.Masc
  | я,она/PRON/Case=Nom|Number=Sing>nsubj VP.Fem | мы,они/PRON/Case=Nom|Number=Plur>nsubj VP.Plur
  | PAIR>nsubj VP.Plur | THING.Acc>obj vt.past.Plur GOAL>obl | NOM.Nom.$g>nsubj vi.past.$g PP>obl
  | ONE>nsubj ADV>advmod? vi.now.Sing PP>obl | ONE>nsubj vi.now.Sing PLACE>obl | NOM.Nom.Plur>nsubj vi.now.Plur PP>obl
  | PERSON.Nom>nsubj vt.now.Sing NP.Acc>obj | NOM.Nom.$g>nsubj:pass done.$g PP>obl | VP.Masc
  | being.Nom.Masc>nsubj VP.Masc | being.Nom.Fem>nsubj VP.Fem | ONE>nsubj стоит/VERB PRICE>obl
VP = vt.past.$c NP.Acc>obj PP>obl? | vt.past.$c NP.Acc>obj PP>obl | vi.past.$c PP>obl | vi.past.$c GOAL>obl
  | vt.past.$c NP.Acc>obj PERSON.Dat>iobj | vt.past.$c PERSON.Dat>iobj NP.Acc>obj | не/PART>advmod vt.past.$c NP.Acc>obj
  | vt.past.$c его,ее,их/PRON/Case=Acc>obj GOAL>obl
BE = ONE>nsubj ADV>advmod? PLACE | ONE>nsubj DASH>punct? ADV>advmod? VALUE | THING.Nom>nsubj DASH>punct VALUE
  | ONE>nsubj будет,был,была/AUX>cop AT | ONE>nsubj AT | PERSON.Nom>nsubj DASH>punct? NP.Nom | ONE>nsubj HAS
  | HAS NP.Nom>nsubj | ONE>nsubj больше/ADV>advmod? не/PART>advmod PLACE | NOM.Nom.$g>nsubj adj.Nom.$g
Q = где,когда/ADV ONE>nsubj | кто/PRON/Case=Nom>nsubj VP.Masc | где/ADV>advmod vi.now.Sing ONE>nsubj
  | куда,когда,где,зачем/ADV>advmod name.Nom.Fem>nsubj VP.Fem | WHOSE NP.Nom>nsubj | какой,какая/DET THING.Nom>nsubj
  | что/PRON/Case=Acc>obj vt.past.Masc name.Nom.Masc>nsubj
WHOSE = у/ADP>case кого/PRON/Case=Gen
HAS = у/ADP>case PERSON.Gen | у/ADP>case PERSON.Gen | у/ADP>case меня,нас,него,нее/PRON/Case=Gen
ONE = THING.Nom | NOM.Nom.Masc | NOM.Nom.Fem | PERSON.Nom
PAIR = PERSON.Nom AND>conj
AND = и/CCONJ>cc PERSON.Nom
PERSON = name.$c.Masc | name.$c.Fem | name.$c.Masc | name.$c.Fem | being.$c.Fem
THING = NP.$c | NP.$c | NP.$c FROM>nmod | NP.$c NP.Gen>nmod | NP.$c PERSON.Gen>nmod
FROM = от,для/ADP>case NP.Gen
NP = NOM.$c.$g
NOM = noun.$c.$g | noun.$c.$g | adj.$c.$g>amod noun.$c.$g
PP = PLACE | GOAL | из,у,до/ADP>case NP.Gen | к/ADP>case PERSON.Dat | с/ADP>case PERSON.Ins | AT
PLACE = в,в,на/ADP>case NP.Loc | в,на/ADP>case NP.Loc | под,за,над/ADP>case NP.Ins
  | в/ADP>case noun.Loc.$g #99,999>nummod
GOAL = в,в,на,под/ADP>case NP.Acc | в,на/ADP>case NP.Acc | на/ADP>case DAY | на/ADP>case #
  | в/ADP>case noun.Acc.$g #99,999>nummod
AT = в,во/ADP>case DAY | в/ADP>case #9:99,19:99,9 | #9,19,29 MONTH>flat
DAY = понедельник,вторник,среду,четверг,пятницу,субботу,воскресенье/NOUN/Animacy=Inan|Case=Acc|Number=Sing
MONTH = января,февраля,марта,апреля,мая,июня,июля,августа,октября,декабря/NOUN/Animacy=Inan|Case=Gen|Number=Sing
VALUE = # | # | # | PRICE
PRICE = #9,99,999>nummod noun.Gen.Plur
DASH = —,—,-,:/PUNCT
ADV = теперь,сейчас,уже,снова/ADV
THEN = потом,затем,вчера,сегодня,теперь/ADV
"""


class Grammar:
    def __init__(self, language: str, words: Words) -> None:
        self._language = language
        self._classes = words.classes
        source = {"en": _ENGLISH, "ru": _RUSSIAN}[language].strip().replace("\n  |", " |")
        rules = (line.split(" = ", 1) for line in source.split("\n"))
        self._rules = {name: [option.split() for option in body.split(" | ")] for name, body in rules}

    def sentence(self, rng: random.Random) -> Tree:
        first, *rest = self._expand("TOP", rng)
        return [first._replace(form=first.form[0].upper() + first.form[1:]), *rest]

    def _expand(self, item: str, rng: random.Random) -> Tree:
        name, *settings = item.split(".")
        if item.startswith("#"):
            shapes = (item[1:].replace(",", " "),) if item[1:] else ()
            return [Token(code(self._language, rng, *shapes), "NUM", "_")]
        if "/" in item:
            forms, upos, *feats = item.split("/")
            return [Token(rng.choice(forms.split(",")), upos, feats[0] if feats else None)]
        if name not in self._rules:
            return [self._word(item, rng)]
        case = settings[0] if settings else ""
        gender = settings[1] if len(settings) > 1 else rng.choice(("Masc", "Masc", "Fem", "Fem", "Neut", "Plur"))
        parts = []
        for part in rng.choice(self._rules[name]):
            if not part.endswith("?") or rng.random() < 1 / 3:
                symbol, _, relation = part.removesuffix("?").replace("$c", case).replace("$g", gender).partition(">")
                parts.append((self._expand(symbol, rng), relation))
        return _attach(parts)

    def _word(self, name: str, rng: random.Random) -> Token:
        token = rng.choice(self._classes[name])
        if self._language == "en" and rng.random() < {"PROPN": 0.5, "NOUN": 0.2, "ADJ": 0.05}.get(token.upos, 0):
            word = nonsense("en", rng) + {"noun.Plur": "s", "comparative": "er"}.get(name, "")
            return token._replace(form=word.title() if token.upos == "PROPN" else word)
        if self._language == "en" and name.endswith(".past") and rng.random() < 0.1:
            return token._replace(form=nonsense("en", rng) + "ed")
        return token


def _attach(parts: list[tuple[Tree, str]]) -> Tree:
    """Lays the parts end to end, and hangs each root that has a relation on the root that has none."""
    tree: Tree = []
    roots = {}
    for part, relation in parts:
        offset = len(tree)
        roots[offset + [token.head for token in part].index(0)] = relation
        tree += [token._replace(head=token.head + offset) if token.head else token for token in part]
    (head,) = (index for index, relation in roots.items() if not relation)
    return [t._replace(head=head + 1, deprel=roots[i]) if roots.get(i) else t for i, t in enumerate(tree)]
