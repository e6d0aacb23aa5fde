import random
from dataclasses import replace

import pytest

from knowqa_engine.brain2text import wording
from knowqa_engine.brain2text.clause import source_clause
from knowqa_engine.brain2text.composition import Composer
from knowqa_engine.brain2text.guard import changed_meaning
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.mlsu import phrase_terms
from knowqa_engine.language.draft import Part


@pytest.fixture
def read(learned):
    """A text's last sentence, and its MLSUs."""

    def read(text, speaker=None, asked=""):
        knowledge, (episode, rows) = Knowledge(), learned(1, text, speaker=speaker)
        knowledge.update((), [(episode, rows)])
        return knowledge.said(1, len(rows) - 1, set(phrase_terms(asked))), knowledge.statement(1, len(rows) - 1).mlsus

    return read


@pytest.fixture
def composed(read, models):
    def composed(*args):
        said, mlsus = read(*args)
        return " ".join(wording.sentence(said, mlsu, Composer(), models.parser)[0] for mlsu in mlsus)

    return composed


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "John listens to classical music every day while his sisters listen to emo.",
            ["John listens to classical music every day.", "John's sisters listen to emo."],
        ),
        ("Солнце светит утром, а люди идут на работу.", ["Солнце светит утром.", "Люди идут на работу."]),
        ("If it rains, the match is off and we stay home.", ["If it rains, the match is off and we stay home."]),
        ("The ferry doesn't sail on 3 May", ["The ferry doesn't sail on 3 May."]),
    ],
)
def test_each_mlsu_is_composed_into_a_sentence(read, models, text, sentences):
    said, mlsus = read(text)
    made = [wording.sentence(said, mlsu, Composer(), models.parser) for mlsu in mlsus]
    assert made == [(each, "composed") for each in sentences]


@pytest.mark.parametrize(
    ("speaker", "text", "sentence"),
    [
        ("Joe", "I carry the keys and lock the gate.", "Joe carries the keys and locks the gate."),
        ("Joe", "I don't drink or smoke.", "Joe doesn't drink or smoke."),
        ("Joe", "I've lost my badge.", "Joe has lost Joe's badge."),
        ("Joe", "I'd like a window seat.", "Joe would like a window seat."),
        ("Joe", "I put the milk in the fridge.", "Joe put the milk in the fridge."),
        ("Joe", "Sue and I share a desk.", "Sue and Joe share a desk."),
        ("Joe", 'Tom said "I live in Rome".', 'Tom said "I live in Rome".'),
        ("Anna", "I took her umbrella.", "I took her umbrella."),
        (None, "I took the umbrella.", "I took the umbrella."),
        ("Олег", "Я не пью кофе и не курю.", "Олег не пьёт кофе и не курит."),
        ("Олег", "Завтра привезу стулья.", "Завтра Олег привезёт стулья."),
        ("Олег", "Я забыл мою куртку в такси.", "Олег забыл свою куртку в такси."),
        ("Стас", "Со мной работает Лиза.", "Со Стасом работает Лиза."),
        ("Ольга Сидорова", "Обо мне написали в газете.", "Об Ольге Сидоровой написали в газете."),
        ("Юра", "Насос лежит в моём багажнике.", "Насос лежит в багажнике Юры."),
        ("Kate", "Мне позвонил Олег.", "Мне позвонил Олег."),
    ],
)
def test_the_speaker_is_named_and_agreed_with(composed, speaker, text, sentence):
    assert composed(text, speaker) == sentence


@pytest.mark.parametrize(
    ("text", "asked", "sentence"),
    [
        ("The princess found a ring. She gave it to her father.", "ring", "The princess gave the ring to her father."),
        ("Viktor Lenz was a chemist. He made dyes. His mill stood in Basel.", "", "Viktor Lenz's mill stood in Basel."),
        ("The firm bought a warehouse. It employs 300 people.", "firm", "The firm employs 300 people."),
        ("Lesbos (Greek: Λέσβος) is an island in the Aegean Sea. It has ten ports.", "", "Lesbos has ten ports."),
        ("The Hook is a lighthouse. The lighthouse is on a cape. It burned.", "Hook", "The lighthouse burned."),
        ("Дети вернулись из лагеря. Родители подарили им щенка.", "дети", "Родители подарили детям щенка."),
        ("Большой сад разбит за домом. В нём растут яблони.", "сад", "В большом саду растут яблони."),
        ("Новый директор приехал. Рабочие встретили его у ворот.", "", "Рабочие встретили нового директора у ворот."),
        ("Новая лодка стоит у причала. Мы купили её в мае.", "лодка", "Мы купили новую лодку в мае."),
        ("Озеро лежит в горах. Его глубина достигает 80 метров.", "", "Глубина озера достигает 80 метров."),
    ],
)
def test_a_pronoun_gives_way_to_its_referent(composed, text, asked, sentence):
    assert composed(text, None, asked) == sentence


@pytest.mark.parametrize(
    ("before", "text", "asked"),
    [
        ("The firm bought a warehouse.", "It was built in 1990.", ""),
        ("The firm bought a warehouse.", "It was built in 1990.", "warehouse"),
        ("The meeting will be in the annex.", "It has twenty seats.", ""),
        ("The brain was removed.", "It was believed that the heart thinks.", "brain"),
        ("Recent work suggests that it is old.", "It hangs in Paris.", "work"),
        ("The roof is new.", "It rains in May.", "roof"),
        ("The company opened an office.", "He works in Leeds.", "company"),
        ("Most guests arrive by train.", "They pay in cash.", "guests"),
        ("Guests who arrive late ring the bell.", "They pay in cash.", "guests"),
        ("Peter runs the shop.", "When he retired, Tom moved to Spain.", "Peter"),
        ("Мать приехала вчера.", "Её встретила дочь.", "мать"),
    ],
)
def test_a_pronoun_in_doubt_stays(composed, before, text, asked):
    assert composed(f"{before} {text}", None, asked) == text


@pytest.fixture
def fault(read, models):
    def fault(source, forms):
        said, (mlsu,) = read(source)
        meant = source_clause(said.tree, mlsu)
        made = replace(meant, parts=[Part.of(form, "X") for form in forms.split()])
        return changed_meaning(made, meant, meant, models.parser)

    return fault


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        ("Tom did not pay Ann 20 dollars on Monday", None),
        ("on Monday Tom did not pay Ann 20 dollars", None),
        ("Tom did pay Ann 20 dollars on Monday", "a lost negation"),
        ("Tom did not pay Ann 30 dollars on Monday", "a changed number"),
        ("Ann did not pay Tom 20 dollars on Monday", "changed roles"),
        ("Tom did not pay 20 dollars on Monday", "a lost or changed word"),
    ],
)
def test_the_guard_goes_by_meaning(fault, forms, expected):
    assert fault("Tom did not pay Ann 20 dollars on Monday.", forms) == expected


def test_the_guard_lets_no_two_like_words_change_places(fault):
    rng = random.Random(0)
    for _ in range(20):
        (one, other), (few, many) = rng.sample(["Tom", "Ann", "Maria", "Peter"], 2), rng.sample(range(2, 99), 2)
        frame = "{} sold {} {} chairs and {} tables".format
        source = frame(one, other, few, many)
        assert fault(source, frame(other, one, few, many)) == fault(source, frame(one, other, many, few))
        assert fault(source, frame(other, one, few, many)) == "changed roles"


def test_models_that_learned_something_else_give_way_to_the_source(read, models):
    texts = "The dog chased the cat.", "The cat chased the dog."
    made = []
    for ours, other in (texts, texts[::-1]):
        composer, (said, (mlsu,)) = Composer(), read(other)
        composer.learn("other", source_clause(said.tree, mlsu), times=20)
        said, (mlsu,) = read(ours)
        made.append(wording.sentence(said, mlsu, composer, models.parser))
    assert tuple(sentence for sentence, _ in made) == texts
    assert any(how != "composed" for _, how in made)
