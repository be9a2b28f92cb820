"""How many connections a process can hold, and still have files left for its own work."""

import sys

_ENOUGH = 16_384


def open_file_limit() -> int:
    """Raises the soft limit, often 1,024, as far as is useful and allowed."""
    if sys.platform == "win32":
        return _ENOUGH
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = _ENOUGH if hard == resource.RLIM_INFINITY else min(hard, _ENOUGH)
    if 0 <= soft < allowed:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        except (ValueError, OSError):
            return soft
    return allowed
