"""Downloads models and converts them for the processor, once, and says so."""

import json
import logging
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from knowqa_engine.models.spec import ModelSpec

_EXPORT_FORMAT = 4  # raise it when `export` writes something else
_WEIGHTS = "model.safetensors"

log = logging.getLogger(__name__)


def converted(spec: ModelSpec, cache_dir: Path) -> Path:
    """Where the converted model is kept. The folder is whole, or not there."""
    salt = f"{_EXPORT_FORMAT}{'first' if spec.first_token_only else ''}"
    return cache_dir / "models" / f"{Path(spec.name).name}-{spec.digest(salt)}"


def convert(specs: Sequence[ModelSpec], cache_dir: Path) -> None:
    """Those that are missing, in order. One other process does them all, and so gives its memory back."""
    if not (missing := [spec for spec in specs if not converted(spec, cache_dir).is_dir()]):
        return
    announce(missing)
    log.info("Converting %s for this processor. This happens once.", ", ".join(_names(missing)))
    jobs = json.dumps([(asdict(spec), str(converted(spec, cache_dir))) for spec in missing])
    # The download's progress bars go to our stderr; the cause of a failure comes back on stdout.
    command = [sys.executable, "-P", "-m", "knowqa_engine.models.export", jobs]
    result = subprocess.run(command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, text=True, check=False)
    if result.returncode:
        raise OSError(result.stdout.strip() or f"the conversion ended with status {result.returncode}")


def announce(specs: Sequence[ModelSpec]) -> None:
    """Says what has to be downloaded, and how large it is."""
    sizes = {name: size for name in _names(specs) if (size := _megabytes_to_download(name))}
    if sizes:
        listed = "".join(f"\n  {name} ({size:,} MB)" for name, size in sizes.items())
        log.info("Downloading %s MB from huggingface.co:%s", f"{sum(sizes.values()):,}", listed)


def _names(specs: Sequence[ModelSpec]) -> list[str]:
    return list(dict.fromkeys(spec.name for spec in specs))


def _megabytes_to_download(name: str) -> int:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    try:
        if Path(name).exists() or try_to_load_from_cache(name, _WEIGHTS):
            return 0
        return round((get_hf_file_metadata(hf_hub_url(name, _WEIGHTS)).size or 0) / 1e6)
    except Exception:  # whatever is wrong with the name or the network, the download itself will report it
        return 0
