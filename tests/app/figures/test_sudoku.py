"""The sudoku figure, with a real pointer and keyboard."""

from dataclasses import replace

import pytest

from livefig.figures.sudoku import figure


def test_typed_digits_become_clues_and_can_be_undone(open_figure):
    driver = open_figure("sudoku", "problem=own")
    driver.page.mouse.click(*driver.plot_to_window(2.1, 8.8))
    for key in ("4", "ArrowRight", "9", "Backspace", "ArrowDown", "4"):
        driver.page.keyboard.press(key)
    driver.flush()
    assert driver.readouts["verdict"] == "clash"
    driver.page.wait_for_function("location.search.includes('state=')")
    driver.page.keyboard.press("Control+z")
    driver.flush()
    assert driver.readouts["verdict"] == "several"


def test_shortcut_must_name_a_command():
    with pytest.raises(ValueError, match=r"shortcuts\['1'\] must be a tuple of a @command"):
        replace(figure(), shortcuts={"1": ("rewind_race",)})
