"""The browser's half of livefig."""
