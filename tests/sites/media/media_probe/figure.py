from livefig import SAMPLE_PHOTOS, Figure, PictureInput, Plot, SoundInput, SoundOutput, layer
from livefig.plots import picture

from .model import Probe


def figure():
    stage = Plot(x=(0, 1), y=(0, 1), axes=False)
    picture(stage, layer("photo"))
    controls = [
        PictureInput("load_picture", "Your picture", samples=SAMPLE_PHOTOS),
        SoundInput("load_sound", "Your sound", max_duration_s=2),
        SoundOutput("get_sound", "Play sound"),
    ]
    return Figure(Probe, stage, "Probe", controls=controls, aspect=4 / 3)
