import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowqa_engine.knowledgebot.openie import extract
from knowqa_engine.knowledgebot.question import question_words
from knowqa_engine.knowledgebot.triplet import KINDS, ROLES, Triplet
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.parser import Parser
from knowqa_engine.language.ud import Sentence, Word


@pytest.fixture(scope="module")
def parser() -> Parser:
    return Parser()


def told(parser: Parser, *messages: str, speaker: str | None = "Anna") -> list[Triplet]:
    """The triplets of the last message."""
    history: list[Triplet] = []
    for sentences in parser.parse(messages):
        triplets = extract(sentences, speaker, history)
        history += triplets
    return triplets


def shape(triplet: Triplet) -> str:
    arguments = (f"{argument.marker} + {argument.mention.text}".removeprefix(" + ") for argument in triplet.arguments)
    return " | ".join([triplet.agent.text, " ".join(triplet.predicate), *arguments])


def test_the_papers_example(parser: Parser) -> None:
    triplets = told(parser, "McCain, fought hard against Obama, but finally lost the election.")
    assert [(triplet.subject, triplet.relation, triplet.object) for triplet in triplets] == [
        ("McCain", "fought hard against", "Obama"),
        ("McCain", "lost", "the election"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I put the spare key in the blue drawer.", ["Anna | put | the spare key | in + the blue drawer"]),
        ("The wifi password is now birch77.", ["The wifi password | is now | birch77"]),
        ("The budget review was moved to Friday.", ["The budget review | was moved | to + Friday"]),
        ("dentist appointment is on 14 march at 9:30", ["dentist appointment | is | on + 14 march | at + 9:30"]),
        ("Hugo is allergic to peanuts.", ["Hugo | is allergic | to + peanuts"]),
        ("The office is north of the kitchen.", ["The office | is | north of + the kitchen"]),
        ("The triangle is to the left of the red square.", ["The triangle | is | to the left of + the red square"]),
        ("The box is bigger than the chest.", ["The box | is bigger | than + the chest"]),
        ("The box of chocolates fits inside the chest.", ["The box of chocolates | fits | inside + the chest"]),
        ("This morning Julie went to the park.", ["Julie | went | to + the park | This morning"]),
        ("Zorbix picked up the blicket there.", ["Zorbix | picked up there | the blicket"]),
        ("There is a charger in my desk.", ["a charger | is | in + my desk"]),
        ("We need to renew the insurance.", ["We | need to renew | the insurance"]),
        ("Tom bought milk and bread.", ["Tom | bought | milk", "Tom | bought | bread"]),
        ("Ben's number is 555-0142.", ["Ben's number | is | 555-0142", "Ben | has | number"]),
        ("Lena, our accountant, took the card.", ["Lena | took | the card", "Lena | is | our accountant"]),
        ("I met the man who fixed the boiler.", ["Anna | met | the man", "the man | fixed | the boiler"]),
        (
            "I put the key in the drawer and the card on the shelf.",
            ["Anna | put | the key | in + the drawer", "Anna | put | the card | on + the shelf"],
        ),
        ("The car is parked on level 3, spot 41.", ["The car | is parked | on + level 3, spot 41"]),
        ("key in the drawer", ["key | is | in + the drawer"]),
        ("door code 4411", ["door code | is | 4411"]),
        ("wifi password: maple42", ["wifi password | is | maple42"]),
        ("moved the key to the shed", [" | moved | the key | to + the shed"]),
        ("Запасной ключ лежит в синем ящике.", ["Запасной ключ | лежит | в + синем ящике"]),
        ("Я переложил запасной ключ в гараж.", ["Anna | переложил | запасной ключ | в + гараж"]),
        ("Олег отдал пропуск Ирине.", ["Олег | отдал | пропуск | Ирине"]),
        ("Совещание перенесли на пятницу.", [" | перенесли | Совещание | на + пятницу"]),
        ("Пароль от вайфая — клён42.", ["Пароль от вайфая | есть | клён42"]),
    ],
)
def test_clauses(parser: Parser, text: str, expected: list[str]) -> None:
    assert [shape(triplet) for triplet in told(parser, text)] == expected


@pytest.mark.parametrize(
    ("earlier", "text", "expected"),
    [
        ("Priya borrowed the projector.", "She took it to room 214.", ["Priya | took | the projector | to + room 214"]),
        ("Quorvex borrowed the dax.", "He lost it.", ["Quorvex | lost | the dax"]),
        ("The code is 4411.", "It was changed to 9020.", ["The code | was changed | to + 9020"]),
        ("Omar gave the card to Lena.", "She lost it.", ["Lena | lost | the card"]),
        ("Mary and John met.", "They went to the lab.", ["Mary | went | to + the lab", "John | went | to + the lab"]),
        ("I went to the shed.", "I left the saw there.", ["Anna | left there | the saw | there + the shed"]),
        ("Маша взяла ноутбук.", "Она отнесла его в гараж.", ["Маша | отнесла | ноутбук | в + гараж"]),
    ],
)
def test_pronouns_resolve_across_messages(parser: Parser, earlier: str, text: str, expected: list[str]) -> None:
    assert [shape(triplet) for triplet in told(parser, earlier, text)] == expected


@pytest.mark.parametrize(
    ("text", "negated", "uncertain"),
    [
        ("Sam is in the office.", False, False),
        ("Sam is no longer in the office.", True, False),
        ("Tom didn't take the laptop.", True, False),
        ("Fred is either in the school or the park.", False, True),
        ("The key might be in the car.", False, True),
        ("Олег больше не в офисе.", True, False),
    ],
)
def test_negation_and_doubt(parser: Parser, text: str, negated: bool, uncertain: bool) -> None:
    assert {(triplet.negated, triplet.uncertain) for triplet in told(parser, text)} == {(negated, uncertain)}


@pytest.mark.parametrize(
    ("text", "role", "kind"),
    [
        ("Julie went to the park yesterday.", "time", "time"),
        ("My passport expires in 2031.", "time", "time"),
        ("The code is 4411.", "attribute", "number"),
        ("Bernhard is green.", "attribute", "quality"),
        ("Ключ лежит в гараже.", "oblique", "noun"),
        ("Олег пошёл в гараж.", "goal", "noun"),
        ("Олег отдал пропуск Ирине.", "indirect", "name"),
    ],
)
def test_role_and_kind_of_the_last_argument(parser: Parser, text: str, role: str, kind: str) -> None:
    argument = told(parser, text)[0].arguments[-1]
    assert (argument.role, argument.mention.kind) == (role, kind)


@pytest.mark.parametrize(
    ("statement", "question", "speaker"),
    [
        ("My keys are in the car.", "where's my key", "Carlos"),
        ("My keys are in the car.", "Where are my keys?", None),
        ("Mice are afraid of wolves.", "What is a mouse afraid of?", None),
        ("Мой паспорт лежит в столе.", "Где мой паспорт?", "Анна Петрова"),
    ],
)
def test_a_question_shares_the_subjects_lemmas(
    parser: Parser, statement: str, question: str, speaker: str | None
) -> None:
    asked = {found for _, found in question_words(question, speaker)}
    assert asked >= set(told(parser, statement, speaker=speaker)[0].agent.lemmas)


def test_only_the_denied_conjunct_is_negated(parser: Parser) -> None:
    triplets = told(parser, "The meeting is on Friday, not Monday.")
    assert [(t.arguments[0].mention.lemmas, t.negated) for t in triplets] == [(("friday",), False), (("monday",), True)]


def test_a_possessive_carries_its_owner(parser: Parser) -> None:
    thing = told(parser, "Tom lost his keys.")[0].arguments[0].mention
    assert (thing.text, thing.lemmas, thing.owner, thing.plural) == ("his keys", ("tom", "key"), ("tom",), True)


FORMS = ["Tom", "key", "put", "blue", "42", "north", "yesterday", "in", "of", "and", "it", "my", "who", ",", ":", "'s"]
TAGS = ["NOUN", "PROPN", "VERB", "VERB", "AUX", "ADJ", "ADV", "ADP", "PRON", "NUM"]
RELATIONS = "nsubj nsubj obj obl nmod nmod:poss case cop aux conj cc acl:relcl advcl xcomp ccomp appos advmod compound"


@st.composite
def any_tree(draw: st.DrawFn) -> Sentence:
    forms = draw(st.lists(st.sampled_from(FORMS), min_size=1, max_size=9))
    order = draw(st.permutations(range(len(forms))))
    words, start = [], 0
    for index, form in enumerate(forms):
        above = order[: order.index(index)]
        head = draw(st.sampled_from(above)) if above else -1
        deprel = draw(st.sampled_from(RELATIONS.split())) if above else "root"
        tag = draw(st.sampled_from(TAGS))
        words.append(Word(index, form, lemma(form), tag, (), head, deprel, start, start + len(form)))
        start += len(form) + 1
    return Sentence(" ".join(forms), 0, start - 1, "en", tuple(words))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(any_tree())
def test_however_wrong_the_parse_no_content_word_is_lost(sentence: Sentence) -> None:
    triplets = extract([sentence])
    kept = {word for triplet in triplets for word in triplet.predicate}
    for triplet in triplets:
        assert Triplet.from_dict(json.loads(json.dumps(asdict(triplet)))) == triplet
        assert all(argument.role in ROLES for argument in triplet.arguments)
        assert all(m.kind in KINDS and (m.text in sentence.text or m.text == "I") for m in triplet.mentions)
        kept.update(word for mention in triplet.mentions for word in mention.lemmas)
        kept.update(word for argument in triplet.arguments for word in argument.marker.split())
    assert {word.lemma for word in sentence.words} & {"tom", "key", "put", "blue", "42"} <= kept
