"""Russian word classes for the rules over Universal Dependencies."""

from knowqa_engine.language.grammar import Grammar, Pronoun, words

GRAMMAR = Grammar(
    copula="есть",
    drops_copula=True,
    possession="имеет",
    function_words=words("этот тот это и или либо же от для"),
    fillers=words("кстати ну ок да привет пожалуйста вот"),
    first_person=words("я мой моя мое мои мою моей моем моего моему моим моих"),
    third_person={
        "он": Pronoun(("masc",)),
        "оно": Pronoun(("neut",)),
        **dict.fromkeys(("его", "него", "ему", "нему", "нем", "ним"), Pronoun(("masc", "neut"))),
        **dict.fromkeys(("она", "ее", "нее", "ей", "ней"), Pronoun(("fem",))),
        **dict.fromkeys(("они", "их", "них", "им", "ими", "ними"), Pronoun(plural=True)),
    },
    reflexive_possessives=words("свой"),
    relatives=words("который что кто где куда чей"),
    demonstratives=words("это этот тот то"),
    place_pronouns=words("там туда"),
    negations=words("не нет ни никогда никто ничто нигде"),
    hedges=words("возможно наверное наверно вероятно кажется вроде может если"),
    alternatives=words("или либо"),
    clause_adverbs=words("теперь сейчас уже еще снова опять больше тоже также всегда обычно потом затем обратно"),
    place_adverbs=words("дома домой наверху внизу наверх вниз снаружи внутри онлайн"),
    binding_prepositions=words("от для"),
    pairing_prepositions=words("между среди"),
    place_prepositions=words("в во на под за"),
    sequence_prepositions=words("после перед до"),
    clock_prepositions=words("в к до"),
    year_prepositions=words("в с до после"),
    relational_words=words("север юг восток запад слева справа рядом напротив недалеко"),
    time_words=words(
        """
        понедельник вторник среда четверг пятница суббота воскресенье январь февраль март апрель май мая июнь июль
        август сентябрь октябрь ноябрь декабрь вчера сегодня завтра позавчера послезавтра утро утром день днем вечер
        вечером ночь ночью полдень полночь минута час неделя выходные месяц год век лето летом осень зима весна
        """
    ),
    day_adverbs=words("вчера сегодня завтра позавчера послезавтра"),
    units=words("рубль руб руб. доллар евро копейка процент % кг килограмм грамм км метр литр градус"),
    genders={},
    case_roles={
        ("Acc", True): "goal",
        ("Dat", False): "indirect",
        **{("Gen", marked): "genitive" for marked in (True, False)},
        **{("Ins", marked): "instrument" for marked in (True, False)},
    },
)
