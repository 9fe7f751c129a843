"""Where the server listens."""

import errno
import os
import socket
from dataclasses import dataclass
from ipaddress import ip_address

from django.core.management import CommandError


@dataclass(frozen=True)
class Address:
    ip: str
    port: int

    @property
    def is_loopback(self) -> bool:
        return ip_address(self.ip).is_loopback

    @property
    def reachable_ip(self) -> str:
        """The address to visit, since 0.0.0.0 and :: can only be listened on."""
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.ip, self.ip)

    @property
    def url_host(self) -> str:
        return f"[{self.reachable_ip}]" if ":" in self.ip else self.reachable_ip

    @property
    def url(self) -> str:
        return f"http://{self.url_host}:{self.port}/"


def free_address(host: str, port: int) -> Address:
    """Refuse a port that is taken.

    Granian binds with SO_REUSEPORT, so it would share the port with another copy of the
    course, and requests would go to either. This probe binds without it.
    """
    if port not in range(65536):
        raise CommandError(f"{port} is not a port. Choose one from 1 to 65535.")
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda option: option[0] != socket.AF_INET)
        with socket.socket(family) as probe:
            # Lets a restart follow a stop at once. On Windows it would allow sharing instead.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
            probe.bind(address)
            return Address(*probe.getsockname()[:2])
    except UnicodeError:
        raise CommandError(f"Cannot listen on {host}: that is not a host name.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Choose another with --port.") from None
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
