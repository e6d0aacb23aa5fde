"""Makes `python -m rasa_sdk --actions actions` serve knowqa's actions.

This folder has no `__init__.py` on purpose: with one, it would hide an assistant's own `actions` folder that has none.
"""

import knowqa_actions  # noqa: F401  (importing an action registers it)
