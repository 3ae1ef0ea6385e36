import hashlib


def token_hash(secret: str) -> str:
    """A token is long and random, so a fast hash keeps it as well as a slow one."""
    return hashlib.sha256(secret.encode()).hexdigest()
