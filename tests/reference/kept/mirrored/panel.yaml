version: 1
title: Mirrored packages
package_source: wheels
sections:
  - figures: [cloth]
