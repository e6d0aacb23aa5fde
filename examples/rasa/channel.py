"""Rasa's REST channel, except that a client cannot choose the channel's name."""

from rasa.core.channels.rest import RestInput
from sanic import Request


class HonestRestInput(RestInput):
    def _extract_input_channel(self, req: Request) -> str:
        # The stock channel believes a client that sends {"input_channel": "slack"}.
        return self.name()
