"""Turns off what dependencies would report to their makers. They read these on import, and children inherit them."""

import os

os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
