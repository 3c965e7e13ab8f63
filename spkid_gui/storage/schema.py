"""The library's tables, as the steps that lead from an empty file to the present format.

A released step never changes. A new format is one more step, which an older library goes through when it is
first written to. Until then it is read as it is, so one on a read-only disk still opens.
"""

APPLICATION_ID = int.from_bytes(b"SPKD")

PAGE_SIZE = 8192

# SQLite keeps the start of a row in a shared page, and when it rearranges such pages it leaves copies
# behind that even `secure_delete` misses. A page of zeros in front pushes a voice into pages of its own,
# which are wiped.
_PADDING = f"padding BLOB NOT NULL DEFAULT (zeroblob({PAGE_SIZE}))"

MIGRATIONS = (
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        "CREATE TABLE state (revision INTEGER NOT NULL)",
        "INSERT INTO state VALUES (0)",
        """CREATE TABLE speakers (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            stamp INTEGER NOT NULL
        )""",
        """CREATE TABLE takes (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            speaker INTEGER NOT NULL REFERENCES speakers,
            label TEXT NOT NULL,
            added REAL NOT NULL,
            seconds REAL NOT NULL,
            speech_seconds REAL NOT NULL,
            snr_db REAL NOT NULL,
            digest TEXT NOT NULL,
            UNIQUE (speaker, digest)
        )""",
        # Large values have tables of their own, so that listing the speakers never reads them.
        f"""CREATE TABLE recordings (
            take INTEGER PRIMARY KEY REFERENCES takes,
            {_PADDING},
            flac BLOB NOT NULL
        )""",
        f"""CREATE TABLE pictures (
            speaker INTEGER PRIMARY KEY REFERENCES speakers,
            {_PADDING},
            image BLOB NOT NULL
        )""",
        "CREATE TABLE groups (name TEXT PRIMARY KEY)",
        """CREATE TABLE members (
            speaker INTEGER NOT NULL REFERENCES speakers,
            group_name TEXT NOT NULL REFERENCES groups,
            PRIMARY KEY (speaker, group_name)
        ) WITHOUT ROWID""",
        f"""CREATE TABLE models (
            speaker INTEGER NOT NULL REFERENCES speakers,
            recipe_key TEXT NOT NULL,
            {_PADDING},
            model BLOB NOT NULL,
            UNIQUE (speaker, recipe_key)
        )""",
    ),
    (
        # What it takes to undo a merge: see `Transaction.merge`.
        f"""CREATE TABLE merges (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            target INTEGER NOT NULL,
            source INTEGER NOT NULL,
            {_PADDING},
            name TEXT NOT NULL,
            takes TEXT NOT NULL,
            groups TEXT NOT NULL,
            picture BLOB
        )""",
    ),
)
