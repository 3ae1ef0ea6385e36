from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

# The people named in an imported project get closed accounts at this domain, which nobody can hold.
PLACEHOLDER_DOMAIN = "archive.invalid"


class Users(BaseUserManager["User"]):
    def accounts(self) -> models.QuerySet["User"]:
        """Without the placeholders, which must never be opened."""
        return self.exclude(is_active=False, email__endswith=f"@{PLACEHOLDER_DOMAIN}")

    def admins(self) -> models.QuerySet["User"]:
        """Those who can act as such."""
        return self.filter(is_admin=True, is_active=True).order_by("pk")


class User(AbstractBaseUser):
    email = models.EmailField(_("e-mail address"), unique=True)
    name = models.CharField(_("name"), max_length=100)
    is_active = models.BooleanField(default=True)
    is_admin = models.BooleanField(default=False)
    """An admin looks after the site. That opens nobody's project to them."""
    joined_at = models.DateTimeField(auto_now_add=True)

    objects = Users()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("email"), name="email_unique_in_any_case")]

    def __str__(self) -> str:
        return self.name


class PasswordReset(models.Model):
    """A link that sets a password once. It is kept after use, so that the user can see who had a hand in it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="password_resets")
    token_hash = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    """None for a link from the command line."""
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.pk)
