"""The one exception that stands for a user's mistake."""


class FormalityError(ValueError):
    """Bad input or options. The message names the place, the cause and the way out."""
