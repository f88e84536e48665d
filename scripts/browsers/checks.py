"""What a figure, the Save menu and an article must do in every browser. A check that fails raises AssertionError."""

import csv
import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from livefig.site.figure_loader import Page

from .instrumentation import InstrumentedSite
from .probes import FIND_GRIP, VIEWS, assert_frame_matches_host, get_drag_grips

TIMEOUT_S = 90
STEPS = 5

FLUSH = "await livefig.set({}); await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));"
FRAME = """return JSON.stringify(livefig.frame(), (_, v) => ArrayBuffer.isView(v) ? Array.from(v) : v)"""
#: A draggable position, as an offset from the center of the stage.
GRIP = f"""const position = await {FIND_GRIP}([{get_drag_grips(has_prose_stage=False)}, [0.5, 0.5]]);
const {{ x, y, width, height }} = document.querySelector("[data-stage]").getBoundingClientRect();
return position && [position[0] - x - width / 2, position[1] - y - height / 2].map(Math.round);"""
LEAVE = """document.querySelector("[data-stage]").dispatchEvent(new PointerEvent("pointerleave"));"""


@dataclass
class BrowserSession:
    driver: WebDriver
    #: "mouse" or "touch".
    device: str
    url: str
    site: InstrumentedSite
    #: For screenshots and downloads.
    output_directory: Path

    def run_script(self, script: str, *values: Any) -> Any:
        return self.driver.execute_script(f"return (async () => {{ {script} }})()", *values)

    def wait_until(self, condition: Callable[[], Any], description: str) -> Any:
        return WebDriverWait(self.driver, TIMEOUT_S, 0.2).until(
            lambda _: condition(), f"timed out waiting for {description}"
        )

    def find_element(self, selector: str) -> WebElement:
        return self.wait_until(lambda: self.driver.find_element("css selector", selector), selector)

    def open_figure(self, name: str) -> None:
        self.driver.get(f"{self.url}{name}/?paused=1")
        state = self.find_element("html:not([data-state=loading])").get_attribute("data-state")
        assert state == "live", self.find_element(".failure").text

    def save_screenshot(self, name: str) -> None:
        self.driver.save_screenshot(self.output_directory / f"{name}.png")

    def drag(self, offset: list[int]) -> None:
        """Press at an offset from the stage's middle, and pull to one side while the model takes its steps."""
        pointer = ActionChains(self.driver, duration=40, devices=[PointerInput(self.device, self.device)])
        pointer.move_to_element_with_offset(self.find_element("[data-stage]"), *offset).click_and_hold().pause(0.2)
        for _ in range(STEPS):
            pointer.move_by_offset(-14 if offset[0] > 0 else 14, -4).perform()
            self.run_script("await new Promise(requestAnimationFrame); await livefig.step()")
        pointer.release().perform()


def check_figure(session: BrowserSession, name: str, page: Page) -> None:
    """Check that a figure goes live, agrees with the host, plays, and responds to a drag."""
    session.open_figure(name)
    advance = f"{LEAVE} await livefig.step({STEPS}); {FLUSH} {FRAME}"
    assert_frame_matches_host(
        page, session.run_script(f"return {VIEWS}"), STEPS, json.loads(session.run_script(advance))
    )
    session.save_screenshot(name)

    play = session.find_element("[data-action=play]")
    session.run_script("arguments[0].scrollIntoView({ block: 'nearest', behavior: 'instant' })", play)
    play.click()
    session.wait_until(lambda: session.run_script("return livefig.readouts.steps") > STEPS, "it to play")

    if page.figure.has_prose_stage:
        return
    if grip := session.run_script(f"await livefig.pause(); await livefig.reset(); {FLUSH} {GRIP}"):
        baseline = session.run_script(f"await livefig.step({STEPS}); {advance}")
        session.run_script("await livefig.reset()")
        session.drag(grip)
        assert session.run_script(advance) != baseline, "a drag changed nothing"
    else:
        session.run_script(f"await livefig.step({STEPS}); {FLUSH}")
        before = session.find_element("[data-stage]").screenshot_as_png
        session.run_script("await livefig.reset()")
        session.drag([0, 0])
        session.run_script(FLUSH)
        after = session.find_element("[data-stage]").screenshot_as_png
        assert get_changed_pixel_fraction(before, after) > 0.005, "a drag did not turn the view"


def get_changed_pixel_fraction(one: bytes, other: bytes) -> float:
    """Return the fraction of pixels that differ visibly between two images."""
    a, b = (np.asarray(Image.open(io.BytesIO(data)).convert("L"), int) for data in (one, other))
    return float(np.mean(np.abs(a - b) > 16))


def check_export_menu(session: BrowserSession, name: str) -> None:
    """Check that the Save menu produces a screenshot, an animated clip and a table."""
    session.open_figure(name)
    saved = session.site.saved_files
    saved.clear()

    def click_menu_item(action: str) -> None:
        session.find_element("[data-action=menu]").click()
        session.find_element(f"[data-action={action}]").click()

    def wait_for_download(suffix: str) -> Path:
        path = session.output_directory / f"saved-{name}{suffix}"
        path.write_bytes(session.wait_until(lambda: saved.get(suffix), f"a {suffix} file"))
        return path

    click_menu_item("png")
    assert Image.open(wait_for_download(".png")).convert("L").entropy() > 1, "the picture is blank"
    click_menu_item("clip")
    session.wait_until(lambda: session.run_script("return livefig.readouts.steps") > 1, "the clip to move")
    session.find_element(".recording button").click()
    assert getattr(Image.open(wait_for_download(".gif")), "n_frames", 0) > 1, "the clip is still"
    click_menu_item("csv")
    download = session.find_element("dialog [data-action=download]")
    session.save_screenshot(f"numbers-{name}")
    download.click()
    assert len(list(csv.reader(io.StringIO(wait_for_download(".csv").read_text("utf-8-sig"))))) > 1, (
        "the table is empty"
    )


def check_article(session: BrowserSession, name: str) -> None:
    """Check that every <live-fig> goes live and steps, on screen or off, and that all share one worker."""
    session.site.worker_count = 0
    session.driver.get(f"{session.url}{name}/")
    elements = session.driver.find_elements("css selector", "live-fig")
    assert elements, "the article has no figures"
    for number, element in enumerate(elements, 1):
        step = """const [figure] = arguments;
            await figure.pause(); await figure.reset(); await figure.step(3);
            figure.scrollIntoView({ block: "center", behavior: "instant" });
            await new Promise((done) => setTimeout(done, 700));
            return figure.readouts.steps"""
        assert session.run_script(step, element) == 3, f"figure {number} did not step"
        session.save_screenshot(f"{name}-{number}")
    assert session.site.worker_count == 1, f"{session.site.worker_count} workers started"
