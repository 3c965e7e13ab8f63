"""The library's SQLite file: creating it, transactions on it, and its failures in plain words."""

import errno
import os
import sqlite3
import stat
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from spkid_gui.errors import SpkidError
from spkid_gui.storage.schema import APPLICATION_ID, MIGRATIONS, PAGE_SIZE
from spkid_gui.storage.transaction import Transaction

FILE_NAME = "library.sqlite"
WAIT_SECONDS = 60.0
"""How long to wait for another program that is changing the library."""

# What is deleted is overwritten, and the default rollback journal goes at each commit; a write-ahead log
# would keep old pages around. Foreign keys are not enforced, so that `erasing` can rewrite a table.
_SETTINGS = """
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA foreign_keys = OFF;
    PRAGMA trusted_schema = OFF;
"""
# A commit is the deletion of the journal, so the folder must be synced too, and on macOS the drive's cache.
_DURABLE_SETTINGS = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"
_NEW_FILE_SETTINGS = f"PRAGMA page_size = {PAGE_SIZE}; PRAGMA auto_vacuum = FULL;"
_CHECKED_TABLES = ("state", "speakers", "takes", "groups", "members")


class LibraryError(SpkidError):
    """The library's file cannot be read or changed. The transaction that failed has changed nothing."""


class LibraryBusy(LibraryError):
    """Another program holds the library."""


class LibraryDamaged(LibraryError):
    """The file, or the part of it that was asked for, is not what it should be."""


def default_folder() -> Path:
    if chosen := os.environ.get("SPKID_LIBRARY"):
        return Path(chosen)
    import platformdirs  # here, to spare commands that name their library

    return platformdirs.user_data_path("spkid", appauthor=False)


class Database:
    """Each transaction has a connection of its own, so any thread may use this, and nothing stays open."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / FILE_NAME
        self._checked = False
        with self._explained():
            if not self.path.exists():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
        with self.reading() as connection:
            version = self._version(connection)
        if not version:
            with self._connected(WAIT_SECONDS) as connection:
                connection.executescript(_NEW_FILE_SETTINGS)
                self._begin_writing(connection)
                connection.commit()
        with suppress(OSError):  # a copy may have lost its permissions, or be on read-only media
            if (mode := stat.S_IMODE(self.path.stat().st_mode)) & ~stat.S_IRWXU:
                self.path.chmod(mode & stat.S_IRWXU)

    @contextmanager
    def reading(self, wait: bool = True) -> Iterator[Transaction]:
        """A connection that sees one state of the library throughout."""
        with self._connected(WAIT_SECONDS if wait else 0) as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self, revise: bool = True) -> Iterator[Transaction]:
        """A connection whose changes are all made, or none. `revise` counts them as a new revision."""
        with self._connected(WAIT_SECONDS) as connection:
            self._begin_writing(connection)
            self._check_catalogue(connection)
            if revise:
                connection.execute("UPDATE state SET revision = revision + 1")
            yield connection
            connection.commit()

    @contextmanager
    def erasing(self) -> Iterator[Transaction]:
        """As `writing`, then writes the names and labels afresh, so that no stray copy of one remains."""
        with self.writing() as connection:
            yield connection
            for table in ("speakers", "takes"):
                connection.execute(f"CREATE TEMP TABLE kept_{table} AS SELECT * FROM {table}")
                connection.execute(f"DELETE FROM {table}")
                connection.execute(f"INSERT INTO {table} SELECT * FROM kept_{table}")
                connection.execute(f"DROP TABLE kept_{table}")

    @contextmanager
    def _connected(self, wait_seconds: float) -> Iterator[Transaction]:
        # Quoted whole, or SQLite would take the server of a UNC path for a host, and refuse it.
        # The mode never creates the file, which would not be private.
        address = f"file:{quote(os.fsencode(self.path), safe='')}?mode=rw"
        connect = partial(Transaction, address, timeout=wait_seconds, isolation_level=None, uri=True)
        with self._explained(), closing(connect()) as connection:
            connection.executescript(_SETTINGS)
            yield connection

    def _version(self, connection: Transaction) -> int:
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        is_new = not version and not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        if application != APPLICATION_ID and not is_new:
            raise self._explain(sqlite3.SQLITE_NOTADB)
        if version > len(MIGRATIONS):
            raise LibraryError(
                f"The library {self.path} was made by a newer version of spkid. "
                "It was left as it is. Update spkid to open it."
            )
        return version

    def _begin_writing(self, connection: Transaction) -> None:
        """Take the write lock, and bring the format up to date."""
        connection.executescript(_DURABLE_SETTINGS)
        connection.execute("BEGIN IMMEDIATE")
        if steps := MIGRATIONS[self._version(connection) :]:
            for statement in (*chain(*steps), f"PRAGMA user_version = {len(MIGRATIONS)}"):
                connection.execute(statement)

    def _check_catalogue(self, connection: Transaction) -> None:
        """Writing to a damaged file could make it worse."""
        if not self._checked:
            for table in _CHECKED_TABLES:
                if connection.execute(f"PRAGMA quick_check({table})").fetchall() != [("ok",)]:
                    raise self._explain(sqlite3.SQLITE_CORRUPT)
            self._checked = True

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._explain(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF) from error
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            raise self._explain(sqlite3.SQLITE_FULL if full else sqlite3.SQLITE_CANTOPEN) from error

    def _explain(self, code: int) -> LibraryError:
        match code:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return LibraryBusy(
                    f"Another program is changing the library {self.path}. Try again when it has finished."
                )
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return LibraryError(
                    f"The disk that holds the library {self.path} is full or failing. "
                    "Free some space and try again."
                )
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                return LibraryError(
                    f"The library in {self.path.parent} is read-only or out of reach. "
                    "Check that this is a folder that you may write to, or choose another with --library."
                )
            case _:
                return LibraryDamaged(
                    f"The library {self.path} is damaged, or is not a spkid library. "
                    "Put back a copy from a backup, or move it away to start a new one."
                )


class MemoryDatabase(Database):
    """One that never reaches the disk, so that not even a crash leaves a voice behind."""

    def __init__(self) -> None:
        self.path, self._checked = Path(":memory:"), True
        self._lock = threading.Lock()  # threads take turns on the one connection
        self._connection = Transaction(":memory:", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._connection.close).atexit = False  # a job may be using it at the exit
        self._connection.executescript(_SETTINGS)
        self._begin_writing(self._connection)
        self._connection.commit()

    @contextmanager
    def _connected(self, wait_seconds: float) -> Iterator[Transaction]:
        with self._lock, self._explained():
            try:
                yield self._connection
            finally:
                self._connection.rollback()
