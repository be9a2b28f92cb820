"""The one event loop of a process, in a thread of its own. gRPC's asyncio needs there to be one."""

import atexit
from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec

from anyio.from_thread import BlockingPortal, start_blocking_portal


@cache
def event_loop() -> BlockingPortal:
    running = ExitStack()
    atexit.register(running.close)
    options = {"use_uvloop": find_spec("uvloop") is not None}
    return running.enter_context(start_blocking_portal(backend_options=options))
