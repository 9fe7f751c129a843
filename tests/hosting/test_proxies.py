import pytest

from courseapp.hosting.proxies import client_address, visitor_network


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
