"""Plays the page's part in storing a reader's work, with no browser."""

import json

from sims.runtime.player import Player


class StoringPage:
    """A player, and the parts of its work that a page would have stored."""

    def __init__(self, model, stored=None, expects_notices=False, **query):
        self.player = Player(model)
        self.root, self.parts = (stored.root, dict(stored.parts)) if stored else (None, {})
        work = self.root and {"root": self.root, "parts": self.parts}
        self.notices = self.call("open", {"query": query, "store": 1, "work": work})["value"]
        assert bool(self.notices) == expects_notices, self.notices

    @property
    def sim(self):
        return self.player.sim

    def call(self, name, argument=None):
        """Make one call and return its result. `reply` is the latest reply that reported the settings."""
        reply = self.player.handle_request(json.loads(json.dumps({"calls": [[name, argument]]})))
        if "settings" in reply:
            self.reply = reply
        if changes := reply.get("work"):
            available = self.parts | changes["parts"]
            self.root, self.parts = changes["root"], {key: available[key] for key in changes["keys"]}
        return reply["results"][0]

    def drag(self, *positions):
        events = [("down", positions[0]), *(("move", position) for position in positions[1:]), ("up", positions[-1])]
        for kind, (x, y) in events:
            assert "refused" not in self.call("pointer", {"kind": kind, "x": float(x), "y": float(y)})

    def reload(self):
        """Return a new page that has only the stored work."""
        return StoringPage(self.player.model, self)

    def get_points(self):
        points = self.sim.cloud if hasattr(self.sim, "cloud") else self.sim.data.points
        return list(zip(points.x.tolist(), points.y.tolist(), strict=True))
