"""Threads in which people walk about, and things are put down, moved, carried and handed over."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from knowqa_engine.training.stories.cast import Cast, Phrase, Thread
from knowqa_engine.training.stories.story import StoryQuestion


@dataclass(frozen=True)
class Stay:
    """Where something is, or who has it, and the sentences that say so."""

    where: Phrase
    support: tuple[int, ...]
    held: bool = False
    mover: Phrase | None = None  # who put it there or handed it over, if the sentence says
    ended: int | None = None  # the sentence that says it is not there any more
    sure: bool = True


@dataclass
class World:
    cast: Cast
    people: list[Phrase]
    thread: Thread = field(default_factory=Thread)
    stays: dict[Phrase, list[Stay]] = field(default_factory=dict)
    handled: dict[Phrase, list[int]] = field(default_factory=dict)  # when each person got or gave up something
    short: dict[Phrase, Phrase] = field(default_factory=dict)  # what a thing may be called once it is known
    last_subject: Phrase | None = None

    def write(self, key: str, thing: Phrase | None = None, **phrases: object) -> str:
        if thing:
            shortened = thing in self.short and thing in self.stays and self.cast.chance(0.3)
            phrases["X"] = self.cast.loosely(self.short[thing] if shortened else thing)
        return self.cast.write(self.cast.words["world"][key], H=self.cast.pick(self.cast.words["pronouns"]), **phrases)

    def now(self, subject: Phrase) -> Stay | None:
        stays = self.stays.get(subject)
        return stays[-1] if stays and stays[-1].ended is None else None

    def walk(self, person: Phrase) -> None:
        cast, stay, place = self.cast, self.now(person), self.cast.room()
        if stay and cast.chance(0.15):
            ended = self.thread.tell(self.write("leave", P=person, K=stay.where))
            self.stays[person][-1] = Stay(stay.where, stay.support, ended=ended)
        else:
            key = "perhaps" if cast.chance(0.05) else "go_on" if stay and cast.chance(0.15) else "go"
            told = self.thread.tell(self.write(key, P=person, L=place, K=stay.where if stay else cast.room()))
            self.stays.setdefault(person, []).append(Stay(place, (told,), sure=key != "perhaps"))
        self.last_subject = person

    def handle(self, thing: Phrase, by_hand: float) -> None:
        cast, stay = self.cast, self.now(thing)
        holder = stay.where if stay and stay.held else None
        by_pronoun = self.last_subject == thing and holder != cast.me and cast.chance(0.3)
        if stay and cast.chance(0.08):
            ended = self.thread.tell(self.write("release" if holder else "gone", thing, P=holder, K=stay.where))
            self.stays[thing][-1] = Stay(stay.where, stay.support, stay.held, ended=ended)
        else:
            held = cast.chance(by_hand)
            if held:
                where = cast.rng.choice([person for person in self.people if person != holder])
                key = ("give_it" if by_pronoun else cast.pick("give|give|give|take")) if holder else "take"
                mover, sentence = holder, self.write(key, thing, P=where, Q=holder)
            else:
                where, mover = cast.place(cast.pick("containers|containers|rooms")), holder or cast.extra()
                if holder:
                    key = (
                        "holder_puts"
                        if by_pronoun and holder.words in self.thread.sentences[-1].split()[:1]
                        else "place"
                    )
                else:
                    key = ("move_it" if by_pronoun else cast.pick("move|move|place")) if stay else "place"
                sentence = self.write(key, thing, P=mover, L=where, K=stay and stay.where)
            glued = key in ("give_it", "holder_puts", "move_it")
            told = self.thread.tell(sentence, glued)
            named = mover if mover and f"{mover}" in sentence.split() else None
            support = (*stay.support, told) if stay and glued else (told,)
            self.stays.setdefault(thing, []).append(Stay(where, support, held, named))
            if held:
                self.handled.setdefault(where, []).append(told)
        if holder:
            self.handled[holder].append(len(self.thread.sentences) - 1)
        self.last_subject = thing


def world_threads(cast: Cast) -> Iterator[Thread]:
    people = [cast.person() for _ in range(cast.rng.choice((2, 3)))]
    if cast.chance(0.2) and cast.claim("I walk"):
        people.append(cast.me)
    world, count = World(cast, people), cast.rng.choice((1, 2, 2, 3))
    if cast.chance(0.45):
        things = cast.variants(plain := cast.thing(), cast.words["thing_modifiers"], count)
        world.short = {things[0]: plain} if count == 1 else {}
    else:
        things = [cast.thing() for _ in range(count)]
    walking, by_hand = cast.rng.choice((0, 0, 0.4, 0.4, 1)), cast.rng.choice((0, 0.4, 0.7, 1))
    for _ in range(cast.rng.choice((1, 2, 3, 4, 5, 6, 9))):
        if cast.chance(walking):
            world.walk(cast.rng.choice(people))
        elif cast.chance(0.1):
            world.thread.tell(cast.write(cast.words["harmless"], X=cast.rng.choice(things)))
            world.last_subject = None
        else:
            again = world.last_subject in things and cast.chance(0.4)
            world.handle(world.last_subject if again and world.last_subject else cast.rng.choice(things), by_hand)
    for thing in things:
        _ask_where(world, thing, "where" if cast.chance(0.75) else "where_thing")
        _ask_of_thing(world, thing)
    for person in people:
        if person != cast.me and cast.chance(0.7 if walking else 0.2):
            _ask_where(world, person, "where")
        if person in world.handled and cast.chance(0.3):
            _ask_holdings(world, person, things)
    yield world.thread


def _ask_where(world: World, subject: Phrase, key: str) -> None:
    cast, ask = world.cast, world.thread.ask
    stay, stays = world.now(subject), world.stays.get(subject, [])
    if stay and stay.held:
        carrier = world.now(stay.where)
        if carrier is None:
            ask(world.write(key, subject), stay.where, *stay.support)
        elif carrier.sure:
            ask(world.write(key, subject), carrier.where, *stay.support, *carrier.support)
        return
    if stay is None and stays and stays[-1].held:
        return  # it lies where it was dropped, which bAbI teaches
    if stay is None or stay.sure:
        ask(world.write(key, subject), stay.where if stay else None, *(stay.support if stay else ()))
    if stays and cast.chance(0.35):
        last = stays[-1]
        place = last.where if not stay or not stay.sure else cast.rng.choice(stays).where
        verdict = "no" if stay is None or place != stay.where else "yes" if stay.sure else "maybe"
        if place not in world.people:
            ask(
                world.write("is_at", subject, L=place),
                verdict,
                *(last.support if last.ended is None else (last.ended,)),
            )
    if stay and stay.sure and cast.chance(0.12):
        ask(world.write("who_is_at" if subject in world.people else "what_is_at", L=stay.where), subject, *stay.support)
    if stay and len(stays) > 1 and not any(each.held or not each.sure for each in stays) and cast.chance(0.5):
        key = "where_first" if len(stays) == 2 and cast.chance(0.3) else "where_before"
        chain = dict.fromkeys((*stay.support, *stays[-2].support))
        ask(world.write(key, subject, L=stay.where), stays[-2].where, *chain)


def _ask_of_thing(world: World, thing: Phrase) -> None:
    cast, ask = world.cast, world.thread.ask
    stay, stays = world.now(thing), world.stays.get(thing, [])
    if stay and stay.held:
        ask(world.write("who_has", thing), stay.where, *stay.support)
        if len(stays) > 1 and stays[-2].held and stays[-2].ended is None and cast.chance(0.4):
            chain = stay.support if stay.mover else dict.fromkeys((*stay.support, *stays[-2].support))
            ask(world.write("who_had", thing, P=stay.where), stays[-2].where, *chain)
        if cast.chance(0.3):
            asked = cast.rng.choice([each.where for each in stays if each.held])
            ask(world.write("has", thing, P=asked), "yes" if asked == stay.where else "no", *stay.support)
    elif not any(each.held or each.mover for each in stays) and cast.chance(0.3):
        ask(world.write("who_has", thing), None)
    elif stay and stay.mover and cast.chance(0.4):
        if cast.chance(0.6):
            ask(world.write("where_put", thing, P=stay.mover), stay.where, *stay.support)
        else:
            ask(world.write("who_put", thing, L=stay.where), stay.mover, *stay.support)


def _ask_holdings(world: World, person: Phrase, things: list[Phrase]) -> None:
    held = tuple(thing.words for thing in things if (stay := world.now(thing)) and stay.where == person)
    key, outcome = world.cast.rng.choice((("holds", "list"), ("holds", "list"), ("holds_count", "count")))
    support = tuple(reversed(world.handled[person]))
    world.thread.questions.append(StoryQuestion(world.write(key, P=person), outcome, held, support))
