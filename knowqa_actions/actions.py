"""The five actions. Each reads the latest message and gives one reply."""

import asyncio
import base64
import logging
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from knowqa_actions import wording
from knowqa_actions.senders import Sender, senders
from knowqa_engine import AmbiguousName, InvalidInput, KnowqaError, MemoryFull, NotFound, UnreadableDocument

# The other errors are for the admin, and name addresses and settings.
_USERS_ERRORS = (AmbiguousName, InvalidInput, MemoryFull, NotFound, UnreadableDocument)
_INTENT = re.compile(r"^/\w+(@[\d.]+)?(\{.*\})?\s*", re.DOTALL)  # Rasa's "/intent{entities}", as buttons send it
_REMEMBER = re.compile(r"^(please,? |пожалуйста,? )?(remember|запомни(те)?)\b[\s,:]*((that|что)\b\s*)?", re.IGNORECASE)
_FORGET = re.compile(
    r"^(please,? |пожалуйста,? )?(forget|delete|remove|забудь(те)?|удали(те)?)\b[\s,:]*((about|that|что|про) )?",
    re.IGNORECASE,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Message:
    text: str
    id: str | None
    metadata: Any


@dataclass(frozen=True)
class Reply:
    key: str  # of a text in `wording`
    values: dict[str, Any] = field(default_factory=dict)
    slots: dict[str, Any] = field(default_factory=dict)


class KnowqaAction(Action, ABC):
    writes: ClassVar[bool] = True
    # Set unless the reply sets them otherwise, so that no value is left over from an earlier turn.
    slots: ClassVar[dict[str, Any]] = {}

    @abstractmethod
    def reply(self, sender: Sender, message: Message) -> Reply: ...

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[dict[str, Any]]:
        latest = tracker.latest_message or {}
        text = _INTENT.sub("", (latest.get("text") or "").strip()) or next(tracker.get_latest_entity_values("text"), "")
        message = Message(str(text), latest.get("message_id"), latest.get("metadata"))
        reply = await asyncio.to_thread(self._reply_or_excuse, tracker, message)
        if (response := f"utter_knowqa_{reply.key}") in (domain or {}).get("responses", {}):
            dispatcher.utter_message(response=response, **reply.values)
        else:
            dispatcher.utter_message(text=wording.say(reply.key, message.text, **reply.values))
        return [SlotSet(f"knowqa_{name}", value) for name, value in (self.slots | reply.slots).items()]

    def _reply_or_excuse(self, tracker: Tracker, message: Message) -> Reply:
        try:
            sender = senders().find(tracker.get_latest_input_channel(), tracker.sender_id)
            return Reply("not_private") if self.writes and not sender.private else self.reply(sender, message)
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
        if not message.text or (answer := sender.memory.ask(message.text, asker=sender.name)).text is None:
            return Reply("unknown")
        slots = {
            "found": True,
            "answer": answer.text,
            "confidence": answer.confidence,
            "source": wording.sources(answer, message.text),
            "unsure": answer.unsure,
        }
        return Reply(*wording.of_answer(answer, message.text), slots)


class RememberAction(KnowqaAction):
    def name(self) -> str:
        return "action_knowqa_remember"

    def reply(self, sender: Sender, message: Message) -> Reply:
        fact = _REMEMBER.sub("", message.text)
        if not re.search(r"\w", fact):
            return Reply("remember_what")
        sender.memory.tell(fact, sender.name, key=message.id)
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
        if len(data) > (limit := senders().settings.rasa_max_upload_mb) << 20:
            return Reply("too_large", {"limit": limit})
        added = sender.memory.add_bytes(data, name, uploader=sender.name, replace=file.get("replace") is True)
        values = {"name": added.name, "warnings": " ".join(added.warnings)}
        return Reply("already_had" if added.already_stored else "learned", values)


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


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
