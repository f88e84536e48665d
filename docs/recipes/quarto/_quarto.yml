project:
  type: website
  resources:
    - figures/
shortcodes:
  - livefig.lua
