"""The adversarial figure, with a real pointer and across its stages."""

from sims.figures.adversarial.layout import NARROW, WIDE


def test_mouse_drawing_is_classified_and_attacked(open_figure):
    driver = open_figure("adversarial")
    driver.step(20)
    for stroke in ((40, 30), (150, 30)), ((150, 30), (90, 170)):
        driver.drag(*(driver.plot_to_window(*WIDE.pad_viewport.to_stage(*point)) for point in stroke))
    readouts = driver.readouts
    assert readouts["standard_label"] == readouts["adversarial_prediction"] == 7 != readouts["standard_prediction"]


def test_hidden_stage_does_not_set_layout(open_figure):
    driver = open_figure("adversarial")
    page, viewport = driver.page, driver.page.viewport_size
    wait_for_stage = "() => document.querySelector('.picture.with-axes:not(.inactive)')"
    wait_for_width = "(width) => livefig.frame().view?.x[1] === width"
    driver.set_settings(topic="width")
    page.wait_for_function(wait_for_stage)
    page.set_viewport_size({"width": 340, "height": 900})
    driver.flush()
    driver.set_settings(topic="attack")
    page.wait_for_function(wait_for_width, arg=NARROW.stage.right)
    page.set_viewport_size(viewport)
    page.wait_for_function(wait_for_width, arg=WIDE.stage.right)
