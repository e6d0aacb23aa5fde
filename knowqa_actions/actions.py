"""The five actions. Each reads the latest message and gives one reply."""

import asyncio
import base64
import logging
import re
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from knowqa_actions import wording
from knowqa_actions.messages import SAVE_INTENT, WRONG_INTENT, Message, latest_message
from knowqa_actions.senders import Sender, senders
from knowqa_engine import (
    AddedDocument,
    AmbiguousName,
    Fact,
    InvalidInput,
    KnowqaError,
    MemoryFull,
    NotFound,
    UnreadableDocument,
    intent_of,
)
from knowqa_engine.language.slips import corrects
from knowqa_engine.wording import BARE_ANSWER_WORDS, spelled_out

SHOWN_PASSAGES = 3

# The other errors are for the admin, and name addresses and settings.
_USERS_ERRORS = (AmbiguousName, InvalidInput, MemoryFull, NotFound, UnreadableDocument)
_REMEMBER = re.compile(r"^(please,? |пожалуйста,? )?(remember|запомни(те)?)\b[\s,:]*((that|что)\b\s*)?", re.IGNORECASE)
_FORGET = re.compile(
    r"^(please,? |пожалуйста,? )?(forget|delete|remove|забудь(те)?|удали(те)?)\b[\s,:]*((about|that|что|про) )?",
    re.IGNORECASE,
)

# An upload waits for its file in a thread, so there are many; those that read files are few.
_replying = ThreadPoolExecutor(64, "actions")
_reading = ThreadPoolExecutor(4, "files")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reply:
    key: str  # of a text in `wording`
    values: dict[str, Any] = field(default_factory=dict)
    slots: dict[str, Any] = field(default_factory=dict)
    buttons: tuple[str, ...] = ()  # their intents


class KnowqaAction(Action, ABC):
    writes: ClassVar[bool] = True
    # Set unless the reply sets them otherwise, so that no value is left over from an earlier turn.
    slots: ClassVar[dict[str, Any]] = {}

    @abstractmethod
    def reply(self, sender: Sender, message: Message) -> Reply: ...

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[dict[str, Any]]:
        message, domain = latest_message(tracker), domain or {}
        reply = await asyncio.wrap_future(_replying.submit(self._reply_or_excuse, tracker, message))
        buttons = [
            {"title": wording.label(intent, message.text), "payload": message.payload(intent)}
            for intent in reply.buttons
            if intent in _intents(domain)
        ]
        if (response := f"utter_knowqa_{reply.key}") in domain.get("responses", {}):
            dispatcher.utter_message(response=response, buttons=buttons, **reply.values)
        else:
            dispatcher.utter_message(text=wording.say(reply.key, message.text, **reply.values), buttons=buttons)
        return [SlotSet(f"knowqa_{name}", value) for name, value in (self.slots | reply.slots).items()]

    def _reply_or_excuse(self, tracker: Tracker, message: Message) -> Reply:
        try:
            find = partial(senders().find, tracker.get_latest_input_channel(), tracker.sender_id)
            sender = find(message.metadata)
            if message.corrects and find(message.corrects.metadata).memory.name != sender.memory.name:
                message = replace(message, corrects=None)  # one conversation has all of a sender's rooms
            return Reply("not_private") if self.writes and sender.kind == "anonymous" else self.reply(sender, message)
        except _USERS_ERRORS as error:
            return Reply("refused", {"reason": str(error)})
        except Exception as error:  # Rasa would give the user no reply at all
            log.error("%s failed: %s", self.name(), error, exc_info=not isinstance(error, KnowqaError))
            return Reply("unavailable")


class AnswerAction(KnowqaAction):
    writes = False
    slots: ClassVar = {"found": False, "answer": None, "confidence": 0.0, "source": None, "unsure": False}

    def name(self) -> str:
        return "action_knowqa_answer"

    def reply(self, sender: Sender, message: Message) -> Reply:
        if not message.text:
            return Reply("unknown", {"note": ""})
        if message.is_wrong:
            return self._report(sender, message)
        if message.corrects and sender.kind == "person" and _may_be_an_answer(message.text):
            return self._correct(sender, message.corrects.text, message)
        if sender.kind != "anonymous" and (fact := _fact_corrected_by(sender, message)):
            sender.memory.tell(message.text, sender.name, key=message.id, time=message.time, reply_to=fact.id)
            return Reply("remembered", slots={"found": True})
        reply = self._answer(sender, message)
        if sender.kind == "anonymous" or intent_of(message.text) not in ("unsure", "statement"):
            return reply
        if reply.key == "unknown" and (found := sender.memory.search(message.text, SHOWN_PASSAGES)):
            reply = Reply("found", reply.values | {"passages": wording.passages(found, message.text)})
        return replace(reply, buttons=(SAVE_INTENT, *reply.buttons))

    def _answer(self, sender: Sender, message: Message) -> Reply:
        if (answer := sender.memory.ask(message.text, asker=sender.name)).text is None:
            is_logged = bool(senders().settings.rasa_libraries)
            return Reply("unknown", {"note": wording.reaches_admin(message.text) if is_logged else ""})
        slots = {
            "found": True,
            "answer": answer.text,
            "confidence": answer.confidence,
            "source": wording.sources(answer, message.text),
            "unsure": answer.unsure,
        }
        can_be_mended = sender.kind == "person" or any(each.library for each in answer.citations)
        return Reply(*wording.of_answer(answer, message.text), slots, (WRONG_INTENT,) * can_be_mended)

    def _report(self, sender: Sender, question: Message) -> Reply:
        """Only a library that the answer came from learns of it, and gets no more than the question as it was typed."""
        cited = sender.memory.ask(question.text, asker=sender.name).citations
        for library in (libraries := {each.library for each in cited if each.library}):
            sender.memory.report_wrong(question.text, library)
        note = wording.say("reported", question.text) if libraries else ""
        return Reply("wrong_what" if sender.kind == "person" else "wrong_noted", {"note": note})

    def _correct(self, sender: Sender, question: str, message: Message) -> Reply:
        fact = f"{spelled_out(question, sender.memory.ask(question, asker=sender.name))} {message.text}"
        sender.memory.tell(fact, sender.name, key=message.id, time=message.time)
        return Reply("corrected", {"fact": fact}, {"found": True})  # or the assistant would pass it to a person


class RememberAction(KnowqaAction):
    def name(self) -> str:
        return "action_knowqa_remember"

    def reply(self, sender: Sender, message: Message) -> Reply:
        fact = _REMEMBER.sub("", message.text)
        if not re.search(r"\w", fact):
            return Reply("remember_what")
        sender.memory.tell(fact, sender.name, key=message.id, time=message.time)
        return Reply("remembered")


class UploadAction(KnowqaAction):
    """Takes `{"file": {"name": ..., "content": <base64>}}`, or `"text"` for `"content"`, from the metadata."""

    def name(self) -> str:
        return "action_knowqa_upload"

    def reply(self, sender: Sender, message: Message) -> Reply:
        match message.metadata:
            case {"file": {"name": str(name), "content": str(content)} as file}:
                try:
                    data = base64.b64decode("".join(content.split()), validate=True)
                except ValueError:
                    return Reply("no_file")
            case {"file": {"name": str(name), "text": str(text)} as file}:
                data = text.encode(errors="replace")
            case _:
                return Reply("no_file")
        settings, replaces = senders().settings, file.get("replace") is True
        if len(data) > settings.rasa_max_upload_mb << 20:
            return Reply("too_large", {"limit": settings.rasa_max_upload_mb})
        if replaces and sender.kind == "group":
            return Reply("group_keeps")
        adding = _reading.submit(sender.memory.add_bytes, data, name, uploader=sender.name, replace=replaces)
        if not wait([adding], settings.rasa_upload_wait_seconds).done:
            adding.add_done_callback(_log_failure)
            return Reply("still_reading", {"name": name})
        added = adding.result()
        values = {"name": added.name, "warnings": " ".join(added.warnings), "count": added.messages}
        if added.already_stored:
            return Reply("already_had", values)
        return Reply("learned" if added.messages is None else "learned_chat", values)


class DocumentsAction(KnowqaAction):
    writes = False

    def name(self) -> str:
        return "action_knowqa_documents"

    def reply(self, sender: Sender, message: Message) -> Reply:
        names = [document.name for document in sender.memory.documents()]
        for library in sender.memory.libraries():
            names += [f"{each.name} ({library})" for each in senders().engine.memory(library).documents()]
        return Reply("documents", {"documents": wording.listed(names)}) if names else Reply("no_documents")


class ForgetAction(KnowqaAction):
    """Removes one document or fact, and asks if the words fit several."""

    def name(self) -> str:
        return "action_knowqa_forget"

    def reply(self, sender: Sender, message: Message) -> Reply:
        if sender.kind == "group":
            return Reply("group_keeps")
        memory, target = sender.memory, _FORGET.sub("", message.text).strip(' .!"“”«»').lower()
        if target in ("everything", "all", "всё", "все"):
            memory.clear()
            return Reply("forgot_everything")
        documents = {f"d{each.id}": each.name for each in memory.documents()}
        facts = {f"f{each.id}": each.text for each in memory.facts()}
        held = documents | facts
        if target in ("that", "the last fact", "это", "последнее"):
            found = list(facts)[-1:]
        else:
            exact = [number for number, text in held.items() if target in (number, text.lower().rstrip(".!"))]
            # "Forget it" is a figure of speech, and fits too many facts.
            wanted = _words(target) - {"it", "this", "the", "a", "об", "этом"}
            found = exact or [number for number, text in held.items() if wanted and wanted <= _words(text)]
        if not found:
            return Reply("forget_what")
        if len(found) > 1:
            return Reply("forget_which", {"choices": wording.listed([f"{each}: {held[each]}" for each in found])})
        (memory.remove if found[0] in documents else memory.forget)(int(found[0][1:]))
        return Reply("forgot", {"what": held[found[0]]})


def _intents(domain: dict[str, Any]) -> set[str]:
    """A button works only if the assistant knows its intent. One with options is a mapping of one name."""
    return {each if isinstance(each, str) else next(iter(each)) for each in domain.get("intents", [SAVE_INTENT])}


def _fact_corrected_by(sender: Sender, message: Message) -> Fact | None:
    told = sender.memory.facts(key=message.previous_id) if message.previous_id else []
    return next((fact for fact in told if corrects(message.text, fact.text)), None)


def _may_be_an_answer(text: str) -> bool:
    intent = intent_of(text)
    asks = text.endswith("?") or (intent == "question" and len(text.split()) > BARE_ANSWER_WORDS)
    return not asks and intent != "small_talk"


def _log_failure(adding: Future[AddedDocument]) -> None:
    if error := adding.exception():
        log.error("A file failed after its sender was told to wait: %s", error)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
