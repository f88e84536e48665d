version: 1
title: Media
sections:
  - figures:
      - media_probe
