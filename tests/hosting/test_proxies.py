import pytest

from courseapp.hosting.limits import LIMITS
from courseapp.hosting.proxies import client_address, visitor_network
from tests.live import Server
from tests.reliability.visitor import Visitor


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "expected"),
    [
        ("127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1", "203.0.113.7", "203.0.113.7"),
        ("127.0.0.1", "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        ("127.0.0.1", "198.51.100.1, 203.0.113.7, 192.0.2.3", "203.0.113.7"),
        ("::ffff:127.0.0.1", "203.0.113.7:5123", "203.0.113.7"),
        ("127.0.0.1", "[2001:db8:1:2:3:4:5:6]:5123", "2001:db8:1:2::"),
        ("127.0.0.1", "198.51.100.1, nonsense", "127.0.0.1"),
        ("203.0.113.7", "198.51.100.1", "203.0.113.7"),
    ],
)
def test_only_our_own_proxies_are_believed(settings, rf, peer, forwarded_for, expected):
    settings.PUBLIC_URL = "https://example.org"
    settings.TRUSTED_PROXIES = ["127.0.0.1", "192.0.2.0/24"]
    request = rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded_for)

    assert client_address(visitor_network)(request) == expected


def test_a_visitor_cannot_choose_their_address_with_underscores(server):
    """The proxy appends what it heard, as the manual has it, and passes other headers on."""
    allowed = LIMITS["accounts:forgotten"].per_address
    public = Server(server.data_dir, COURSEAPP_PUBLIC_URL="http://127.0.0.1")

    def ask(number, address):
        forged, real = f"198.51.100.{number}", ("X-Forwarded-For", f"192.0.2.{number}, {address}")
        headers = [("X_Forwarded_For", forged), real, ("X-Forwarded_For", forged)]
        return visitor.submit("/account/password/forgotten/", headers=headers).status_code

    with public, Visitor(public) as visitor:
        statuses = [ask(number, "203.0.113.7") for number in range(allowed + 1)]

        assert statuses == [200] * allowed + [429]
        assert ask(0, "203.0.113.8") == 200
