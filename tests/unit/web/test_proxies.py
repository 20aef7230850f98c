import pytest
from aiohttp.test_utils import make_mocked_request

from parlour import ParlourError
from parlour_web.gateway.proxies import as_forwarded, read_proxies


@pytest.mark.parametrize(
    ("peer", "chain", "remote", "scheme"),
    [
        ("127.0.0.1", "192.0.2.7", "192.0.2.7", "https"),
        ("127.0.0.1", "192.0.2.99, 192.0.2.7, 10.1.1.1", "192.0.2.7", "https"),
        ("127.0.0.1", "", "127.0.0.1", "https"),
        ("192.0.2.7", "192.0.2.99", "192.0.2.7", "http"),
    ],
)
def test_only_what_a_trusted_proxy_adds_is_believed(peer, chain, remote, scheme):
    headers = {"X-Forwarded-For": chain, "X-Forwarded-Proto": "https"}
    request = make_mocked_request("GET", "/", headers).clone(remote=peer)
    seen = as_forwarded(request, read_proxies("127.0.0.1, 10.0.0.0/8"))
    assert (seen.remote, seen.scheme) == (remote, scheme)


def test_a_proxy_that_is_no_address_is_refused():
    with pytest.raises(ParlourError, match="not 'nginx'"):
        read_proxies("nginx")
