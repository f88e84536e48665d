"""The built-in dashboards, one module per figure."""
