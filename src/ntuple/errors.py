"""The one error that is the user's to mend."""


class UserError(Exception):
    """Bad input. The message names the cause and, where there is one, the remedy."""
