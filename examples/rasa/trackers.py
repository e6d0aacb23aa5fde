"""Rasa's tracker store, except that it keeps no uploaded file."""

from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.shared.core.events import UserUttered
from rasa.shared.core.trackers import DialogueStateTracker


class WithoutFiles(InMemoryTrackerStore):
    async def save(self, tracker: DialogueStateTracker) -> None:
        # Rasa saves after the actions have run. What it keeps, it sends again with every later call.
        for event in tracker.events:
            if isinstance(event, UserUttered) and isinstance(event.metadata, dict):
                event.metadata.pop("file", None)
        await super().save(tracker)
