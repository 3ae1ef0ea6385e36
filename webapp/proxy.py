"""What a proxy says of a request: who sent it, and whether over TLS. Nobody else's word is taken."""

from ipaddress import ip_address

from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from webapp import environment


class Forwarded(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        sender = request.META.get("REMOTE_ADDR", "")
        if not _is_proxy(sender):
            request.META.pop("HTTP_X_FORWARDED_PROTO", None)
        # Each proxy appends whom it heard from. What stands before the last stranger is that stranger's own claim.
        claims = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
        while claims and _is_proxy(sender):
            try:
                sender = str(ip_address(claims.pop().strip()))
            except ValueError:
                break
        request.META["REMOTE_ADDR"] = sender


def _is_proxy(sender: str) -> bool:
    # Over a Unix socket, the sender has no address.
    return bool(sender) and any(ip_address(sender) in network for network in environment.PROXIES)
