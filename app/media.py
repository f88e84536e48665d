"""Controls that give a model a picture or a sound, and that play a model's sound."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any

from sims.media import Picture, Sound
from sims.media.inputs import get_input_type
from sims.media.sound import validate_sample_rate

from .controls import Button

MIN_PICTURE_SIZE, MAX_PICTURE_SIZE = 8, 2048
MAX_SOUND_DURATION_S = 600
PICTURE_SUFFIXES = (".avif", ".gif", ".jpeg", ".jpg", ".png", ".webp")
PHOTO_DIRECTORY = Path(__file__).parent / "photos"
PHOTO_CREDITS = PHOTO_DIRECTORY / "sample-photos.txt"
#: Public-domain photographs for `PictureInput.samples`. A site that uses one publishes PHOTO_CREDITS.
SAMPLE_PHOTOS = {name: PHOTO_DIRECTORY / f"{name.lower()}.webp" for name in ("Coffee", "Cat", "Rocket")}


@dataclass(frozen=True)
class PictureInput(Button):
    """Calls a command with a `sims.media.Picture`: a sample, a file, a drop, a paste or each frame of the camera.

    A picture is scaled down until neither side exceeds `max_size` pixels. `samples` maps labels to picture files.
    With `mirror`, the frames of a camera that faces the reader are flipped horizontally.
    """

    _: KW_ONLY
    max_size: int = 640
    camera: bool = True
    mirror: bool = True
    samples: Mapping[str, Path | str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if type(self.max_size) is not int or not MIN_PICTURE_SIZE <= self.max_size <= MAX_PICTURE_SIZE:
            raise ValueError(
                f"max_size must be an integer from {MIN_PICTURE_SIZE} to {MAX_PICTURE_SIZE}; got {self.max_size!r}"
            )
        if not isinstance(self.samples, Mapping):
            raise ValueError(f"samples must be a dict of labels and paths; got {type(self.samples).__name__}")
        for label, path in self.samples.items():
            if Path(path).suffix.lower() not in PICTURE_SUFFIXES:
                raise ValueError(f"samples[{label!r}] must end in one of {', '.join(PICTURE_SUFFIXES)}; got {path}")

    def get_media_options(self, method: Any) -> dict[str, Any]:
        _check_annotation(self.command, method, Picture)
        for label, path in self.samples.items():
            if not Path(path).is_file():
                raise ValueError(f"samples[{label!r}] is {path}, which is not a file. Use Path(__file__).parent / NAME")
        return {
            "kind": "picture",
            "device": "camera" if self.camera else None,
            "maxSize": self.max_size,
            "mirror": self.mirror,
            "samples": [[label, Path(path).name] for label, path in self.samples.items()],
        }


@dataclass(frozen=True)
class SoundInput(Button):
    """Calls a command with a `sims.media.Sound` at `sample_rate` hertz: a file, or each chunk from the microphone.

    A file is cut to its first `max_duration_s` seconds, with a notice.
    """

    _: KW_ONLY
    sample_rate: int = 16_000
    microphone: bool = True
    max_duration_s: float = 30.0

    def __post_init__(self) -> None:
        validate_sample_rate(self.sample_rate)
        if not (isinstance(self.max_duration_s, int | float) and 0 < self.max_duration_s <= MAX_SOUND_DURATION_S):
            raise ValueError(
                f"max_duration_s must be above 0 and at most {MAX_SOUND_DURATION_S}; got {self.max_duration_s!r}"
            )

    def get_media_options(self, method: Any) -> dict[str, Any]:
        _check_annotation(self.command, method, Sound)
        options = {"kind": "sound", "sampleRate": int(self.sample_rate), "maxDurationS": self.max_duration_s}
        return options | {"device": "microphone" if self.microphone else None}


@dataclass(frozen=True)
class SoundOutput(Button):
    """Plays the `sims.media.Sound` that a command returns. A second press stops it."""

    def get_media_options(self, method: Any) -> dict[str, Any]:
        return {"kind": "playback", "device": None}


def _check_annotation(command: str, method: Any, expected: type) -> None:
    """The annotation makes the build ship sims.media, and compile the functions that the command calls."""
    if get_input_type(method) is not expected:
        name = expected.__name__
        raise ValueError(
            f"{command} must take a {name}: write `from sims.media import {name}` at the top of the model's file, "
            f"and `def {command}(self, {name.lower()}: {name})`"
        )
