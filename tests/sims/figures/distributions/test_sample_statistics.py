import numpy as np

from sims.figures.distributions.model import Distributions
from sims.figures.distributions.view.sample_statistics import SampleStatistics


def test_quantiles_are_independent_of_earlier_frames():
    sim = Distributions()
    statistics = sim.stage.statistics
    sim.sampler.sample_until(300)
    for mean_count in (50, 50, 300, 120, 0, 200):
        means = sim.sampler.means[:mean_count]
        expected = SampleStatistics(sim.sampler, statistics.normal).build_layers(means)["quantiles"]
        assert len(expected["found"]) or not mean_count
        np.testing.assert_equal(statistics.build_layers(means)["quantiles"], expected)
