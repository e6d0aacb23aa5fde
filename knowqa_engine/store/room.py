"""Keeps room on SQLite's disk for reading and removing, which both have to write before anything is freed."""

import shutil
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

RESERVE_BYTES = 2**20
MAX_SPARE_BYTES = 2**30  # more than the largest memory takes


class Room:
    """A removal passes through the log, so as much stays free as the database holds.

    Other programs can fill the disk all the same. For that there is a reserve file, which is given up when it is full.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._log, self._reserve = Path(f"{path}-wal"), Path(f"{path}.reserve")

    def balance(self) -> None:
        with suppress(OSError):  # SQLite says better what is wrong with the folder
            if (free := self._free()) < RESERVE_BYTES // 2:
                self._reserve.unlink(missing_ok=True)
            elif free > 3 * RESERVE_BYTES and not self._reserve.exists():
                self._reserve.write_bytes(bytes(RESERVE_BYTES))

    def lacking(self, connection: sa.Connection) -> int:
        """How many more bytes would have to be free for this transaction to be committed."""
        size = connection.exec_driver_sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        needed = (total := size.scalar_one()) - self._path.stat().st_size + min(total, MAX_SPARE_BYTES) + RESERVE_BYTES
        return max(needed - self._free() - self._log.stat().st_size, 0)

    def _free(self) -> int:
        return shutil.disk_usage(self._path.parent).free
