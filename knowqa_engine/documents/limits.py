"""How much a file may hold and take, and the refusal when it cannot be read."""

SUPPORTED = (
    "PDF, DOCX, DOC, ODT, RTF, PPTX, XLSX, XLS, ODS, CSV, TSV, JSON, HTML, EPUB, EML, Markdown, plain text, SRT, VTT, "
    "a photo or a ZIP of those"
)

MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_TEXT_CHARS = 50_000_000
MAX_PAGES = 10_000
MAX_SCANNED_PAGES = 2_000
MAX_MEGAPIXELS = 250
MAX_ROWS = 500_000
MAX_BUNDLED_FILES = 2_000
MAX_NESTED_ARCHIVES = 3
MAX_READER_BYTES = 3 * 2**30
MAX_STALL_SECONDS = 120  # without finishing a page, sheet or chapter


class Refusal(Exception):
    """Why a file cannot be read and what to do about it. `read_file` adds the file's name."""


def reason(error: Exception) -> str:
    """Why reading failed, in words for the uploader."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return f"reading it takes more than {MAX_READER_BYTES // 2**30} GB of memory. Split it up."
    if isinstance(error, ImportError):
        return f"the library for its format is missing ({error}). Install knowqa again."
    return f"it is damaged or truncated ({type(error).__name__}: {str(error)[:120]}). Download or save it again."


def require_within(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise Refusal(f"it has more than {limit:,} {unit}, which is the limit. Split it into smaller files.")


def require_megabytes_within(size: int, limit: int, unit: str = "MB") -> None:
    require_within(-(-size // 2**20), limit // 2**20, unit)


def password_protected() -> Refusal:
    return Refusal("it is protected by a password or DRM. Save a copy without the protection and add that.")
