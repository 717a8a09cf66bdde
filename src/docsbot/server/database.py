"""The database, and the one table that docsbot keeps in it beside the queue's."""

import sqlite3
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, IntegrityError, ProgrammingError, SQLAlchemyError

from docsbot.model.errors import DocsbotError

# A topic is its notes' format: what is to be stored differently needs a new one.
_NOTES = sa.Table(
    "docsbot_notes",
    sa.MetaData(),
    sa.Column("topic", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)
_POSTGRESQL_OPTIONS = {"connect_timeout": 5, "tcp_user_timeout": 10_000}
_SQLITE_CACHE_KIB = 128


@sa.event.listens_for(sa.Engine, "connect")
def _limit_page_cache(connection: object, _: object) -> None:
    """Each pooled connection, the queue's too, would fill 2 MB as the history grows. The system caches the file."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute(f"PRAGMA cache_size = -{_SQLITE_CACHE_KIB}")


class Database:
    """PostgreSQL at `url`, or without one SQLite in `directory`."""

    def __init__(self, url: str, directory: Path) -> None:
        self.is_shared = bool(url)
        self.url = _postgresql(url) if url else sa.URL.create("sqlite", database=str(directory / "queue.sqlite"))
        options = _POSTGRESQL_OPTIONS if url else {"timeout": 30}
        self.engine = sa.create_engine(self.url, connect_args=options, pool_pre_ping=self.is_shared)
        try:
            if not url:
                with self.engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            try:
                _NOTES.metadata.create_all(self.engine)
            except (IntegrityError, ProgrammingError):  # Another worker may have created it just now.
                _NOTES.metadata.create_all(self.engine)
        except SQLAlchemyError as error:
            place = "the database at DOCSBOT_DATABASE_URL" if url else self.url.database
            raise DocsbotError(f"cannot use {place}: {problem_of(error)}") from None

    def ping(self) -> None:
        with self.engine.connect() as connection:
            connection.execute(_NOTES.select().limit(1)).all()

    def notes(self, topic: str) -> dict[str, str]:
        with self.engine.connect() as connection:
            return {row.name: row.value for row in connection.execute(_NOTES.select().filter_by(topic=topic))}

    def note(self, topic: str, name: str, value: str) -> None:
        insert = postgresql.insert(_NOTES) if self.is_shared else sqlite.insert(_NOTES)
        upsert = insert.on_conflict_do_update(index_elements=["topic", "name"], set_={"value": value})
        with self.engine.begin() as connection:
            connection.execute(upsert, {"topic": topic, "name": name, "value": value})

    def forget(self, topic: str, name: str) -> None:
        with self.engine.begin() as connection:
            connection.execute(_NOTES.delete().filter_by(topic=topic, name=name))


def problem_of(error: Exception) -> str:
    """On one line, and for a database's error without the statement."""
    return " ".join(str(getattr(error, "orig", None) or error).split())


def _postgresql(text: str) -> sa.URL:
    with suppress(ArgumentError, ValueError):
        url = sa.make_url(text)
        # A bare `@` in a password would make the rest of it a host's name, which errors quote.
        if url.get_backend_name() in ("postgres", "postgresql") and url.database and "@" not in (url.host or ""):
            return url.set(drivername="postgresql+psycopg")
    raise DocsbotError(
        "DOCSBOT_DATABASE_URL must have the form postgresql://USER:PASSWORD@HOST/DATABASE, with the password "
        "percent-encoded; leave it unset for SQLite"
    )
