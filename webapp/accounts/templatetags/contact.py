from django import template

from webapp import environment
from webapp.accounts.models import User

register = template.Library()


@register.simple_tag
def contact() -> str:
    """Whom to ask about an account. Strangers read it, so it does not give the address that an admin signs in with."""
    return environment.CONTACT or " / ".join(User.objects.admins().values_list("name", flat=True)[:3])
