from django.db import models
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import User


class Token(models.Model):
    """Stands for its user in the API. Only a hash is stored, so it can be shown just once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("what it is for"), max_length=100)
    is_read_only = models.BooleanField(_("read only"), default=True)
    hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True)

    def __str__(self) -> str:
        return self.name
