"""knowqa's custom actions for Rasa. Importing this package in an action server registers them."""

import os
import sys

from knowqa_actions.actions import AnswerAction, DocumentsAction, ForgetAction, RememberAction, UploadAction
from knowqa_actions.settings import RASA_WAITS_SECONDS

__all__ = ["AnswerAction", "DocumentsAction", "ForgetAction", "RememberAction", "UploadAction"]

# Each call repeats every file of the conversation, so any limit on its size would end the conversation for good.
# The environment is the one way to these settings that `python -m rasa_sdk` leaves.
os.environ.setdefault("SANIC_REQUEST_MAX_SIZE", str(sys.maxsize))
os.environ.setdefault("SANIC_RESPONSE_TIMEOUT", str(RASA_WAITS_SECONDS))
# The protocol has no token, so whoever reaches the server can read any sender's memory.
os.environ.setdefault("SANIC_HOST", "127.0.0.1")
