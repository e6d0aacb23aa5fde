"""Voice notes to text, by a local Whisper model. Needs the extra `voice`."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from knowqa_engine import InvalidInput, ModelUnavailable

SAMPLE_RATE = 16_000
WINDOW_SECONDS = 30
SILENCE = 0.003  # Whisper makes up words for a recording whose peak is below this
LANGUAGES = ("en", "ru")


def is_installed() -> bool:
    return find_spec("av") is not None


def load_whisper(name: str) -> tuple[Any, Any]:
    """Its processor and its model. The hub is asked only for what is not on disk."""
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    def load(**source: Any) -> tuple[Any, Any]:
        model = WhisperForConditionalGeneration.from_pretrained(name, use_safetensors=True, **source)
        return WhisperProcessor.from_pretrained(name, **source), model

    with suppress(OSError, ValueError):  # otherwise each file would first wait for a network that may be absent
        return load(local_files_only=True)
    try:
        return load()
    except (OSError, ValueError) as error:
        raise ModelUnavailable(
            f"Cannot load the speech model {name}. Check the network and KNOWQA_TELEGRAM_WHISPER."
        ) from error


class Transcriber:
    def __init__(self, model: str, max_seconds: int) -> None:
        self._name = model
        self._max_seconds = max_seconds
        self.thread = ThreadPoolExecutor(1, "voice")  # one note at a time already uses every core

    def transcribe(self, recording: bytes) -> str:
        """Empty if nothing is said."""
        samples = self._decode(recording)
        if not samples.size or abs(samples).max() < SILENCE:
            return ""
        processor, model = self._whisper
        long = samples.size > WINDOW_SECONDS * SAMPLE_RATE
        whole = {"truncation": False, "padding": "longest"} if long else {}
        inputs = processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt", return_attention_mask=True, **whole)
        options = {"task": "transcribe"} if getattr(model.generation_config, "is_multilingual", False) else {}
        tokens = model.generate(**inputs, **options, return_timestamps=long)
        return processor.batch_decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)[0].strip()

    def _decode(self, recording: bytes) -> Any:
        import av
        import numpy as np

        resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
        chunks, samples = [np.zeros(0, np.float32)], 0
        try:
            # Naming the formats keeps FFmpeg from following a playlist to other files.
            with av.open(io.BytesIO(recording), "r", options={"format_whitelist": "ogg,mp3,mov,wav"}) as container:
                for frame in container.decode(audio=0):
                    for chunk in resampler.resample(frame):
                        chunks.append(chunk.to_ndarray()[0])
                        samples += chunk.samples
                    if samples > self._max_seconds * SAMPLE_RATE:
                        raise InvalidInput(f"The recording is over {self._max_seconds} seconds. Send a shorter one.")
        except (av.FFmpegError, IndexError):
            raise InvalidInput("The recording cannot be played. Record it again.") from None
        return np.concatenate(chunks)

    @cached_property
    def _whisper(self) -> tuple[Any, Any]:
        processor, model = load_whisper(self._name)
        config = model.generation_config
        if known := getattr(config, "lang_to_id", None):
            # Left to choose among a hundred languages, a small model takes short Russian notes for Ukrainian or Polish.
            config.lang_to_id = {f"<|{code}|>": known[f"<|{code}|>"] for code in LANGUAGES}
        return processor, model
