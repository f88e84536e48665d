version: 1
title: livefig
tagline: Simulations that you can touch, written in Python and running in your browser.
pictures: static/pictures
sections:
  - title: Start here
    figures:
      - cloth
      - solar-system
      - draw-a-curve
      - gravity
      - descent
  - title: Matter in motion
    figures:
      - hair
      - water
      - smoke
      - particles
      - collisions
      - drone
  - title: Machine learning
    figures:
      - classifier
      - regression
      - clusters
      - linear-map
      - distributions
      - adversarial
  - title: Search and games
    figures:
      - maze
      - sudoku
      - chess
      - river
      - robot
  - title: Language
    figures:
      - transformer
      - embeddings
      - tagger
      - text-search
      - huffman
      - spam
      - normalize
  - title: Seeing and hearing
    figures:
      - edges
      - tracking
      - homography
      - reconstruction
      - sound
articles:
  - articles/small-steps.md
