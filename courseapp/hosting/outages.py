"""Telling a failure of the disk or the database, which passes, from a bug, which does not."""

import errno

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
