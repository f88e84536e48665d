version: 1
title: Editable source
overrides: overrides
publish_source: true
exercises: false
sections:
  - figures: [cloth]
