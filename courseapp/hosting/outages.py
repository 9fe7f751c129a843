"""Recognising temporary failures of the disk or the database, and recovering from them."""

import errno
import os
from typing import Any

from django.db import connections
from django.db.utils import InterfaceError, InternalError, OperationalError

_DISK_ERRORS = (errno.ENOSPC, errno.EROFS, errno.EDQUOT, errno.EIO)
_READ_ONLY_TRANSACTION = "25006"


def is_outage(error: BaseException | None) -> bool:
    if isinstance(error, OperationalError | InterfaceError):
        return True
    if isinstance(error, InternalError):
        return getattr(error.__cause__, "sqlstate", None) == _READ_ONLY_TRANSACTION
    if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
        return True
    # Django's sessions answer a failed save with an error of their own.
    return error is not None and is_outage(error.__context__)


def reconnect() -> None:
    """Close this thread's connections, since one can stay broken after the fault has ended."""
    for connection in connections.all(initialized_only=True):
        if not connection.in_atomic_block:
            connection.close()


def drop_if_read_only(*, connection: Any, **kwargs: Any) -> None:
    """Make a connection to a read-only file last for one request, on `connection_created`.

    A process's SQLite connections share their open files. One that was made on a read-only disk
    and then left idle would keep all the later ones read-only.
    """
    on_disk = connection.vendor == "sqlite" and not connection.is_in_memory_db()
    if on_disk and not os.access(connection.settings_dict["NAME"], os.W_OK):
        connection.close_at = 0
