version: 1
title: Editable figures
articles: [post.md]
sections:
  - figures: [gears, spring, wave]
