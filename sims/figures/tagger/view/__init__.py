"""The layers of the tagger figure."""
