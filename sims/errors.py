"""Errors that carry more than a message to the page."""


class ParseError(ValueError):
    """Invalid text in a setting. The page puts the caret at `position`, the zero-based index of a character."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position
