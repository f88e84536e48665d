"""Building blocks for models: gestures, undo, serialization, layers and viewports."""
