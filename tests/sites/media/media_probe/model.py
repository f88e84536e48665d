"""A model that reports the pictures and sounds that it receives."""

import numpy as np
from numba import njit

from sims import Simulation, command
from sims.media import Picture, Sound

MAX_SAMPLE_COUNT = 32_000


@njit
def compute_mean(gray):
    total = 0.0
    for row in gray:
        for level in row:
            total += level
    return total / gray.size


class Probe(Simulation):
    def setup(self):
        self.picture, self.sound = None, None
        self.values = {"frame_count": 0, "sample_count": 0, "ended_count": 0, "mean": 0.0}

    def step(self):
        pass

    @command
    def load_picture(self, picture: Picture):
        if (picture.width, picture.height) == (13, 13):
            raise ValueError("a picture of 13 x 13 pixels is refused")
        self.picture = picture
        self.values["frame_count"] += picture.is_live
        self.values["mean"] = compute_mean(picture.gray)

    @command
    def load_sound(self, sound: Sound):
        if sound.is_live:
            self.values["sample_count"] += sound.samples.size
            previous = self.sound.samples if self.sound and self.sound.is_live else []
            sound = Sound(np.concatenate([previous, sound.samples])[-MAX_SAMPLE_COUNT:], sound.sample_rate, True)
        self.sound = sound

    @command
    def get_sound(self):
        if self.sound is None:
            raise ValueError("Load a sound first.")
        return self.sound

    def stream_ended(self, command):
        self.values["ended_count"] += 1

    def frame(self):
        rgb = self.picture.rgb if self.picture else np.full((2, 2), 128, np.uint8)
        return {"photo": {"image": [rgb], "left": [0], "right": [1], "top": [1], "bottom": [0]}}

    def readouts(self):
        return dict(self.values)

    def save_work(self):
        return self.picture and self.picture.to_work()

    def restore_work(self, work):
        self.picture = Picture.from_work(work)
