version: 1
title: Programs as a new author writes them
sections:
  - figures: [ising, off-by-one]
