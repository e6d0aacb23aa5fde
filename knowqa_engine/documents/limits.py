"""How much a file may hold and take, and the refusal when it cannot be read."""

MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_TEXT_CHARS = 50_000_000
MAX_PAGES = 10_000
MAX_SCANNED_PAGES = 2_000
MAX_MEGAPIXELS = 250
MAX_ROWS = 500_000
MAX_READER_BYTES = 3 * 2**30
MAX_STALL_SECONDS = 120  # without finishing a page, sheet or chapter


class Refusal(Exception):
    """Why a file cannot be read and what to do about it. `read_file` adds the file's name."""


def require_within(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise Refusal(f"it has more than {limit:,} {unit}, which is the limit. Split it into smaller files.")


def require_megabytes_within(size: int, limit: int, unit: str = "MB") -> None:
    require_within(-(-size // 2**20), limit // 2**20, unit)


def password_protected() -> Refusal:
    return Refusal("it is protected by a password or DRM. Save a copy without the protection and add that.")
