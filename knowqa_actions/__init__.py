"""knowqa's custom actions for Rasa. Importing this package in an action server registers them."""

from knowqa_actions.actions import AnswerAction, DocumentsAction, ForgetAction, RememberAction, UploadAction

__all__ = ["AnswerAction", "DocumentsAction", "ForgetAction", "RememberAction", "UploadAction"]
