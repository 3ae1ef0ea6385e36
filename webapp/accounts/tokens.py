import hashlib
import secrets

from nlp.messages import _

USED_UP = _("This link has been used, withdrawn or is out of date. Ask the person who sent it for a new one.")


def new_token() -> str:
    """For a link that works once."""
    return secrets.token_urlsafe(24)


def token_hash(secret: str) -> str:
    """A token is long and random, so a fast hash keeps it as well as a slow one."""
    return hashlib.sha256(secret.encode()).hexdigest()
