"""Checks a picture or sound from an untrusted client against the control that the figure declares."""

from typing import Any

#: As MAX_BACKLOG_S in static/media/microphone.js.
MAX_CHUNK_DURATION_S = 10
BYTES_PER_SAMPLE = 4


def validate_media_header(header: Any, byte_count: int, media_options: dict[str, dict[str, Any]]) -> None:
    """Raise ValueError unless a control in `media_options`, keyed by command, could have sent `header`."""
    command = header.get("command") if isinstance(header, dict) else None
    options = media_options.get(command, {}) if isinstance(command, str) else {}
    if options.get("kind") not in {"picture", "sound"}:
        raise ValueError(f"this figure has no picture or sound input named {command!r:.40}")
    is_live = "sequence" in header and options["device"] is not None
    field_names = ["height", "width"] if options["kind"] == "picture" else ["sample_rate"]
    field_names += ["sequence"] * is_live
    if header.keys() != {"command", *field_names} or any(type(header[name]) is not int for name in field_names):
        raise ValueError(f"{command} takes exactly these integer fields: {', '.join(field_names)}")
    if options["kind"] == "picture":
        if max(header["height"], header["width"]) > options["maxSize"]:
            raise ValueError(f"{command} takes a width and height of at most {options['maxSize']} pixels")
        return
    max_duration_s, sample_rate = MAX_CHUNK_DURATION_S if is_live else options["maxDurationS"], options["sampleRate"]
    if header["sample_rate"] != sample_rate or byte_count > BYTES_PER_SAMPLE * (max_duration_s * sample_rate + 1):
        raise ValueError(f"{command} takes at most {max_duration_s:g} s of sound at {sample_rate} Hz")
