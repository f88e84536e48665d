"""Emulates a phone, and sends it real touch events through the DevTools protocol."""

import numpy as np
from page_driver import FLUSH_REQUESTS, WAIT_TWO_FRAMES

MIN_TARGET_PX = 44


def get_phone_options(width=320, height=640):
    """Return Playwright's context options for a touch screen of this size."""
    size = {"width": width, "height": height}
    return {"viewport": size, "screen": size, "has_touch": True, "is_mobile": True}


def swipe(page, start, end, *, frame=None, finger_count=1):
    """Move fingers from `start` to `end`, in window coordinates. `frame` holds the figure, if it is embedded."""
    session = page.context.new_cdp_session(page)

    def dispatch_touch(event_type, *positions):
        points = [{"x": x + 50 * index, "y": y, "id": index} for x, y in positions for index in range(finger_count)]
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
        page.evaluate(f"async () => {{ {WAIT_TWO_FRAMES}; }}")

    dispatch_touch("touchStart", start)
    # A finger that stops before it lifts causes no fling.
    for position in np.linspace(start, end, 9)[1:].tolist():
        dispatch_touch("touchMove", position)
    page.wait_for_timeout(120)
    dispatch_touch("touchEnd")
    session.detach()
    (frame or page).evaluate("livefig.set({})")


def tap(page, position, *, frame=None):
    page.touchscreen.tap(*position)
    (frame or page).evaluate(f"async () => {{ {FLUSH_REQUESTS}; }}")


def scroll_to(page, scroll_y):
    page.evaluate(f"async (top) => {{ scrollTo({{ top, behavior: 'instant' }}); {WAIT_TWO_FRAMES}; }}", scroll_y)


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def is_on_screen(locator):
    """Whether all of an element's height is in the top window's viewport."""
    box = locator.bounding_box()
    return bool(box) and box["y"] >= 0 and box["y"] + box["height"] <= locator.page.viewport_size["height"]
