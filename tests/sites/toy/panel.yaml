version: 1
title: Toy <b>site</b>
sections:
  - figures:
      - puck
      - name: quick-puck
        figure: puck
        defaults: { surface: ice, speed: 3 }
