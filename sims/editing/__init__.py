"""Runs a model with a reader's edits. It is downloaded with the editor, and never before a figure is live.

The build shares `controls`, `model_source` and `modules`, so that an edit in the page behaves as it does in a project.
"""
