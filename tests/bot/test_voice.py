import io
import os
import shutil
import socket
import subprocess
import sys

import pytest

from bot.voice import Transcriber, load_whisper
from knowqa_engine import InvalidInput, ModelUnavailable
from tests.bot.conftest import ANNA, HANDBOOK

av = pytest.importorskip("av")
pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng speaks the voice notes")

WHISPER = "openai/whisper-tiny"


def voice_note(words, *options):
    """Opus in Ogg, as Telegram's apps record it."""
    command = ["espeak-ng", "-v", "en-us", "-s", "140", *options, "--stdout", words]
    speech, note = subprocess.run(command, capture_output=True, check=True).stdout, io.BytesIO()
    with av.open(io.BytesIO(speech)) as source, av.open(note, "w", "ogg") as target:
        stream = target.add_stream("libopus", 48_000, layout="mono")
        for frame in (*source.decode(audio=0), None):
            target.mux(stream.encode(frame))
    return note.getvalue()


def test_a_voice_note_is_shown_then_remembered_or_answered(idle_world):
    world = idle_world.start(whisper=WHISPER)
    anna = world.person(ANNA)
    anna.memory.add_text(HANDBOOK, "handbook")

    anna.write(voice=anna.attach(voice_note("The meeting is on Friday morning."), duration=2))
    heard, confirmation = world.news()
    assert "Friday" in heard.text and confirmation.text == "Remembered."
    assert anna.told() == [heard.text.removeprefix("🎤 ")]

    anna.write(voice=anna.attach(voice_note("How much does membership cost?"), duration=2))
    _, answer = world.news()
    assert answer.text.startswith("35 euros") and "Found by" in anna.press(answer, "Why?").text

    assert anna.say(voice=anna.attach(voice_note("Quiet", "-a", "0"), duration=1)).text == "I heard no words in that."


def test_once_fetched_the_model_loads_without_asking_the_hub():
    load_whisper(WHISPER)
    with socket.create_server(("127.0.0.1", 0)) as hub:
        code = f"from bot.voice import load_whisper; load_whisper({WHISPER!r})"
        variables = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "HF_HUB_DISABLE_TELEMETRY": "1"}
        subprocess.run([sys.executable, "-c", code], env=os.environ | variables, check=True, timeout=120)
        hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            hub.accept()


def test_without_the_extra_the_user_is_told(anna, monkeypatch):
    monkeypatch.setattr("bot.voice.find_spec", lambda name: None)
    assert "the extra “voice”" in anna.say(voice=anna.attach(b"", duration=1)).text


def test_a_broken_note_a_long_one_and_a_missing_model_are_clear_errors(tmp_path):
    with pytest.raises(InvalidInput, match="cannot be played"):
        Transcriber(WHISPER, 60).transcribe(b"OggS broken")
    with pytest.raises(InvalidInput, match="over 1 seconds"):
        Transcriber(WHISPER, 1).transcribe(voice_note("This takes longer than a second to say."))
    with pytest.raises(ModelUnavailable, match="KNOWQA_TELEGRAM_WHISPER"):
        Transcriber(str(tmp_path), 60).transcribe(voice_note("Hello"))
