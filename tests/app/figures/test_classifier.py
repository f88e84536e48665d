"""The classifier page in a browser."""

import numpy as np


def test_painted_class_gets_region_in_both_panes(open_figure):
    driver = open_figure("classifier", "preset=pair&k=3&tool=paint&brush=C")
    assert driver.get_frame("regions")["regions"]["image"].max() < 128
    driver.drag(driver.stage_to_window(0.56, 0.25), driver.stage_to_window(0.68, 0.3), release=False)
    frame = driver.get_frame("regions", "neighbours")
    assert all((np.reshape(frame["regions"]["image"], (2, -1)) // 64 == 2).mean(axis=1) > 0.02)
    assert frame["neighbours"]["label"].tolist() == [2, 2, 2]
