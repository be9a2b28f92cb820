"""Why the service turns a call down. Each transport maps these onto its own statuses."""

from redraft_core.errors import RedraftError


class Unauthenticated(RedraftError):
    """The call has no valid key."""


class Forbidden(RedraftError):
    """The key is valid, but not for this call."""


class NotFound(RedraftError):
    """No such thing, or it is another tenant's or another teacher's."""


class Conflict(RedraftError):
    """The call contradicts an earlier one, or comes too early."""


class Outdated(RedraftError):
    """The call would overwrite a change that its caller has not seen."""


class TooLarge(RedraftError):
    """The call is past a stated limit."""


class OverQuota(RedraftError):
    """The tenant has too much work waiting. The same call will succeed later."""


class Unavailable(RedraftError):
    """The ledger or a stage cannot be reached. The same call will succeed later."""


class DeadlineExceeded(RedraftError):
    """The stages did not answer in time."""


class TooSlow(RedraftError):
    """The caller did not send its request, or take its reply, in time."""
