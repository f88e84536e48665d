"""Teaching, classification, storage and gestures of the sound figure."""

import json

import numpy as np
import pytest
from players import create_player, run_steps
from record_work_fixtures import export_work

from sims.audio import synthesise_vowel
from sims.figures.sound import SoundLab
from sims.figures.sound.classifier import EXAMPLE_FRAMES, MAX_EXAMPLES_PER_CLASS, SILENT
from sims.media import Sound
from sims.runtime.player import Player

RATE = 16_000


def generate_noise(duration_s, amplitude=3e-4, seed=0):
    return np.random.default_rng(seed).normal(0, amplitude, round(duration_s * RATE))


def generate_vowel(word, duration_s=1.3, pitch_hz=120, gain=1.0):
    return gain * synthesise_vowel(word, duration_s, pitch_hz) + generate_noise(duration_s, seed=pitch_hz)


def stream(sim, samples, chunk_size=601):
    for start in range(0, len(samples), chunk_size):
        assert sim.load_sound(Sound(samples[start : start + chunk_size], RATE, is_live=True))
    return sim.readouts()


def create_taught_player():
    player = create_player(SoundLab)
    for command, word in ("teach_a", "had"), ("teach_b", "heard"):
        stream(player.sim, generate_noise(0.2))
        player.run_command([command])
        player.build_report()
        stream(player.sim, generate_vowel(word))
        player.build_report()
    return player


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("source=heed", "A"),
        ("source=hod", "B"),
        ("source=whod", "C"),
        ("source=whistle", "D"),
        ("source=file", "silence"),
        ("source=hod&pitch=200", "B"),
        ("source=hod&whisper=true", "B"),
        ("source=hod&tract=12", "unknown"),
        ("source=hiss", "unknown"),
    ],
)
def test_built_in_examples_give_guess_that_page_claims(link, expected):
    sim = create_player(SoundLab, link).sim
    assert {run_steps(sim, 1).readouts()["guess"] for _ in range(30)} == {expected}


def test_large_tolerance_names_class_for_hiss():
    assert create_player(SoundLab, "source=hiss&tolerance=30").get_readouts()["guess"] in {"A", "B", "C", "D"}


def test_taught_sounds_are_recognised_at_another_pitch_and_loudness():
    sim = create_taught_player().sim
    assert sim.readouts()["taught"] == "AB"
    assert stream(sim, generate_vowel("had", 0.3, pitch_hz=150, gain=0.4))["guess"] == "A"
    assert stream(sim, generate_vowel("heard", 0.3, pitch_hz=100, gain=3))["guess"] == "B"
    assert stream(sim, 0.1 * np.sin(0.7 * np.arange(5000)))["guess"] == "unknown"
    assert stream(sim, generate_noise(0.2))["guess"] == "silence"


def test_silence_offset_and_click_are_not_taught():
    sim = SoundLab()
    sim.teach_a()
    samples = generate_noise(3) + 0.2
    samples[9000:9080] += generate_noise(0.005, 0.3)
    readouts = stream(sim, samples)
    assert (readouts["guess"], readouts["taught"], sim.recorder.frames) == ("silence", "", [])
    assert "make the sound" in readouts["message"]
    assert not sim.inspect_frame().votes.any() and not len(sim.frame()["current"]["x"])


def test_tour_is_not_taught_and_second_press_cancels():
    sim = SoundLab()
    sim.teach_c()
    assert "turn on the microphone" in run_steps(sim, 100).readouts()["message"]
    sim.teach_c()
    assert (sim.examples, sim.readouts()["message"]) == ((), "")


@pytest.mark.parametrize(("duration_s", "expected"), [(0.1, ""), (0.6, "A")])
def test_stopping_microphone_ends_recording(duration_s, expected):
    sim = SoundLab(source="hiss")
    sim.teach_a()
    stream(sim, generate_vowel("hid", duration_s))
    sim.stream_ended("load_sound")
    assert run_steps(sim, 100).readouts()["taught"] == expected
    assert sim.readouts()["guess"] == "unknown"


def test_analysis_is_independent_of_chunk_size():
    samples, first, second = generate_vowel("hod", 3.5), SoundLab(), SoundLab()
    stream(first, samples, 100)
    stream(second, samples, len(samples))
    np.testing.assert_equal(first.export_tables(), second.export_tables())


def test_choosing_source_stops_microphone():
    player = create_player(SoundLab)
    stream(player.sim, generate_noise(0.1))
    player.set_settings({"source": "heed"})
    assert player.sim.load_sound(Sound(generate_noise(0.1), RATE, is_live=True)) is False
    assert run_steps(player.sim, 10).readouts()["guess"] == "A"
    assert stream(player.sim, generate_noise(0.1))["guess"] == "silence"


def test_taught_examples_are_stored_but_not_linked():
    player = create_taught_player()
    assert player.build_link(player.get_settings())["query"] == {}
    restored = Player(SoundLab)
    assert restored.open({"work": json.loads(json.dumps(export_work(player)))}) == []
    np.testing.assert_equal(restored.sim.export_tables()["examples"], player.sim.export_tables()["examples"])
    restored.run_experiment({"source": "heard", "filters": "40"})
    assert restored.get_readouts()["guess"] == "B"


def test_undo_reverts_teaching_and_forgetting():
    player, states = create_taught_player(), []
    for command in "forget", "undo", "undo", "undo":
        player.handle_request({"calls": [["command", [command]]]})
        states.append(player.get_readouts()["taught"])
    assert states == ["", "AB", "A", ""]


def test_example_count_is_bounded():
    sim = SoundLab(source="hid")
    for _ in range(MAX_EXAMPLES_PER_CLASS + 1):
        sim.teach_d()
        run_steps(sim, 70)
    assert sim.listener.classifier.labels.tolist() == [3] * MAX_EXAMPLES_PER_CLASS * EXAMPLE_FRAMES


def test_file_loops_is_played_back_and_is_stored():
    sim, samples = SoundLab(), np.concatenate([generate_vowel("heed", 0.4), generate_noise(0.4)])
    with pytest.raises(ValueError, match="at least 32 ms"):
        sim.load_sound(Sound(samples[:100], RATE))
    sim.load_sound(Sound(samples, RATE))
    restored = SoundLab(source=sim.source)
    assert "No sound file" in restored.readouts()["message"]
    restored.restore_work(sim.save_work())
    guesses = run_steps(restored, 300).listener.guesses
    assert [np.mean(guesses == label) for label in (0, SILENT)] == pytest.approx([0.5, 0.5], abs=0.08)
    np.testing.assert_array_equal(restored.get_sound().samples, samples.astype(np.float32))


def test_playback_has_selected_pitch():
    samples = SoundLab(source="hod", pitch=200).get_sound().samples[4000:5000]
    correlations = [samples[:800] @ samples[lag : lag + 800] for lag in range(50, 120)]
    assert 50 + np.argmax(correlations) == pytest.approx(RATE / 200, abs=1)


def send_pointer(player, kind, position):
    return player.handle_pointer({"kind": kind, "x": position[0], "y": position[1], "reach": 0.01})


def test_drag_sets_formants_without_step_and_click_selects_word():
    player = create_player(SoundLab, "source=heed")
    locate_vowel = player.sim.interaction.board.locate_vowel
    assert send_pointer(player, "down", locate_vowel(270, 2290)) == "hold"
    send_pointer(player, "move", locate_vowel(720, 1100))
    assert (player.sim.source, player.sim.f1, player.sim.f2) == ("custom", 720, 1100)
    assert player.get_readouts()["guess"] == "B"
    send_pointer(player, "cancel", (0, 0))
    assert player.get_readouts()["guess"] == "A"
    send_pointer(player, "click", locate_vowel(305, 880))
    assert player.sim.source == "whod"


def test_hover_inspects_earlier_frame():
    player = create_player(SoundLab)
    spectrogram, guesses = player.sim.interaction.board.panes["spectrogram"], []
    for time_s in -2.7, -2.0, -1.4:
        send_pointer(player, "hover", spectrogram.to_stage(time_s, 1000))
        guesses.append(player.get_readouts()["guess"])
    assert guesses == ["A", "B", "D"]
