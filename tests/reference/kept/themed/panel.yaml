version: 1
title: Vielelezo
language: sw
strings:
  play: Anza
theme:
  font: Georgia, serif
  background: { light: "#fdf6e3", dark: "#002b36" }
  accent: crimson
sections:
  - figures: [cloth]
