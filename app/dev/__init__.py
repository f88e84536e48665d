"""Local servers, live reload and snapshots."""
