import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from bot.settings import BotSettings
from knowqa_engine.store.database import Database
from tests.bot.people import Person, group_chat, private_chat, user
from tests.bot.running import BotThread, is_idle, wait_until
from tests.bot.server import BotApi

ANNA, BORIS, OLGA = user(101, "Anna"), user(102, "Boris"), user(103, "Ольга", "ru")
GROUP = -(2**51) - 5  # ids need 52 bits
HANDBOOK = "The workshop opens at 9:00 on weekdays.\n\nMembership costs 35 euros a month."
COST = "How much does membership cost?"


class World:
    """The local server, the bot, and its engine."""

    def __init__(self, api, engine, database):
        self.api, self.engine, self.database = api, engine, database
        self.bot = None
        self._seen = 0

    def start(self, **settings):
        self.stop()
        allowed = {ANNA["id"], BORIS["id"], OLGA["id"], GROUP}
        settings = BotSettings(
            **{"token": self.api.token, "api_url": self.api.url, "allowed_chats": allowed} | settings
        )
        polls, self.api.webhook = self.api.polls, None
        self.bot = BotThread(settings, self.engine, self.database)
        wait_until(lambda: self.api.polls > polls or self.api.webhook or not self.bot.is_alive())
        return self

    def stop(self):
        if self.bot:
            self.bot.stop()
            self.bot = None

    def person(self, who, chat=None, **extra):
        return Actor(self, who, chat or private_chat(who), extra)

    def member(self, who, **extra):
        return self.person(who, group_chat(GROUP), **extra)

    def promote(self, *users):
        for each in users:
            self.api.statuses[GROUP, each["id"]] = "administrator"

    def news(self):
        """Waits until the bot is idle. Returns the messages that it sent or edited since the last call."""
        wait_until(lambda: self.bot.error or is_idle(self.api, self.database))
        assert not self.bot.error
        events, self._seen = self.api.events[self._seen :], len(self.api.events)
        return list({id(each): each for each in events}.values())

    def reply(self):
        (only,) = self.news()
        return only

    def stored_bytes(self):
        """Another process reads them: closing a file here would drop this process's SQLite locks on it."""
        files = Path(self.database.url.database).parent.glob("*.db*")
        return subprocess.run(["cat", *files], capture_output=True, check=True).stdout


class Actor(Person):
    """A person who waits for the bot's one reply."""

    def __init__(self, world, *args):
        super().__init__(world.api, *args)
        self.world = world
        self.memory = world.engine.memory(self.memory_name)

    def say(self, text=None, **fields):
        self.write(text, **fields)
        return self.world.reply()

    def send(self, name, data, **fields):
        self.upload(name, data, **fields)
        return self.world.reply()

    def press(self, sent, label):
        """The message that the press sent or edited."""
        press_id = self.tap(sent, label)
        reply = self.world.reply()
        assert self.api.presses[press_id] == ""
        return reply

    def refused_press(self, sent, label=None, **options):
        """The alert, from a press that changes no message."""
        press_id = self.tap(sent, label, **options)
        assert self.world.news() == []
        return self.api.presses[press_id]

    def told(self):
        return [fact.text for fact in self.memory.facts()]

    def names(self):
        return [document.name for document in self.memory.documents()]


@pytest.fixture
def idle_world(engine, url):
    with BotApi() as api, closing(Database(url)) as database:
        world = World(api, engine, database)
        yield world
        world.stop()
        assert api.violations == []


@pytest.fixture
def world(idle_world):
    return idle_world.start()


@pytest.fixture
def anna(world):
    return world.person(ANNA)
