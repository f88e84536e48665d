version: 1
title: Figures
url: https://example.com/figures/
sections:
  - figures:
      - gravity
      - name: runaway
        figure: gravity
        title: A runaway planet
        defaults: {preset: one_planet, integrator: euler}
