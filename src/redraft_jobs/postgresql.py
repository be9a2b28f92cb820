"""Connections to PostgreSQL on which nothing waits for ever."""

from typing import Any

import psycopg
import sqlalchemy as sa

LOCK_SECONDS = 10.0

# A host that vanishes must neither hang us nor keep its locks for hours.
LIVENESS = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 15_000,
}


def bound_statements(engine: sa.Engine, seconds: float) -> None:
    class Impatient(psycopg.Connection[Any]):
        """A frozen server enforces no timeout, while its host still answers keepalives."""

        def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
            try:
                return super().wait(gen, interval, timeout or seconds + 2)
            except psycopg.errors._WaitTimeout:
                self.close()
                raise psycopg.errors.QueryCanceled("The server does not answer.") from None

    @sa.event.listens_for(engine, "do_connect")
    def connect(_dialect: Any, _record: Any, arguments: Any, options: Any) -> Impatient:
        connection = Impatient.connect(*arguments, **options)
        connection.execute(f"""
            SET statement_timeout = {seconds * 1000:.0f};
            SET lock_timeout = {LOCK_SECONDS * 1000:.0f};
            SET idle_in_transaction_session_timeout = '20s';
        """)
        connection.commit()
        return connection

    @sa.event.listens_for(engine, "handle_error")
    def leave_a_standby(context: Any) -> None:
        # After a failover, only new connections reach the server that writes.
        if isinstance(context.original_exception, psycopg.errors.ReadOnlySqlTransaction):
            context.is_disconnect = True
