"""Records which figures the browser has requested. The server's thread writes this, and the rebuild loop reads it."""

from threading import Event, Lock


class FigureRequests:
    def __init__(self) -> None:
        #: Set while the queue is not empty.
        self.has_queued = Event()
        self._queued_names: dict[str, None] = {}
        self._open_names: set[str] = set()
        self._lock = Lock()

    def enqueue(self, name: str) -> None:
        """Record that a page is waiting for the figure `name` to be compiled."""
        with self._lock:
            self._queued_names[name] = None
            self.has_queued.set()

    def get_next(self) -> str | None:
        with self._lock:
            return next(iter(self._queued_names), None)

    def dequeue(self, name: str) -> None:
        with self._lock:
            self._queued_names.pop(name, None)
            if not self._queued_names:
                self.has_queued.clear()

    def mark_open(self, name: str) -> None:
        """Record that a page runs the figure `name`, which a rebuild must then compile before pages reload."""
        with self._lock:
            self._open_names.add(name)

    def get_open(self) -> list[str]:
        with self._lock:
            return sorted(self._open_names)

    def clear_open(self) -> None:
        """Call this before pages reload. Those that are still open then request their figures again."""
        with self._lock:
            self._open_names.clear()
