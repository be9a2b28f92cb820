"""A link to a gateway that loses replies."""

import socket
import threading
from contextlib import suppress

from redraft_evaluation.benchmarks.service_processes import LOOPBACK


class FlakyLink:
    """A proxy that cuts each of its first connections after so many bytes of the reply.

    It also loses the reply to a request that starts as the first of `lost` does, once for each.
    """

    def __init__(self, url, cuts, lost=()):
        self.cuts = list(cuts)
        self.lost = list(lost)
        self._doomed = set()
        self._target = (LOOPBACK, int(url.rpartition(":")[2]))
        self._listener = socket.create_server((LOOPBACK, 0))
        self.url = f"http://{LOOPBACK}:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(self._target)
                allowed = self.cuts.pop(0) if self.cuts else 1 << 40
                for ends in ((near, far, 1 << 40), (far, near, allowed)):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, sink, allowed):
        with source, suppress(OSError):
            while allowed > 0 and (data := source.recv(min(allowed, 65536))):
                if source in self._doomed:
                    break
                if self.lost and data.startswith(self.lost[0]):
                    self.lost.pop(0)
                    self._doomed.add(sink)
                sink.sendall(data)
                allowed -= len(data)
            sink.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.close()
