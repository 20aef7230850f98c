"""The pages over HTTPS behind nginx, configured as the manual says."""

import asyncio
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import pytest
from aiohttp.test_utils import unused_port
from playwright.async_api import expect

from parlour_ops.stack.local.programs import install_missing
from parlour_web.app import RECORDS_AT_ONCE
from tests.browser.people import PHONE, Person, is_listening
from tests.support.hall import Hall
from tests.support.programs import NGINX, OPENSSL
from tests.support.shell import wait_for

pytestmark = [pytest.mark.long, pytest.mark.asyncio(loop_scope="module")]

MANUAL = Path(__file__).parents[2] / "docs/topics/hall.md"


@contextmanager
def nginx(folder, upstream):
    install_missing([NGINX, OPENSSL])
    port = unused_port()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run([OPENSSL.require(), *request.split()], cwd=folder, check=True)
    [location] = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (folder / "nginx.conf").write_text(
        f"""user {folder.owner()} {folder.group()}; # some builds name a group that Debian lacks
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
          access_log off; {" ".join(f"{it}_temp_path {it};" for it in kinds)}
          server {{
            listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
            {location.replace(":8080", f":{upstream}")}
          }}
        }}"""
    )

    command = [NGINX.require(), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            wait_for(lambda: is_listening(port), 60)
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


def http_from(address, proxy):
    connector = aiohttp.TCPConnector(ssl=False, local_addr=(address, 0))
    return aiohttp.ClientSession(proxy, connector=connector)


async def test_a_game_is_played_through_a_proxy_and_each_browser_has_its_own_limits(
    browser, tmp_path, monkeypatch
):
    monkeypatch.setenv("PARLOUR_WEB_PROXIES", "127.0.0.1")
    with Hall(tmp_path) as hall, nginx(tmp_path, hall.ports.web) as proxy:
        ann = await Person.at(browser, device=PHONE, base_url=proxy, ignore_https_errors=True)
        await ann.page.goto("/sign-in")
        await ann.page.get_by_label("Password").fill((await hall.account())[1])
        await ann.press(ann.button("Sign in"))
        await ann.press(ann.button("Play Dominoes"))
        await ann.page.wait_for_url("/tables/*")
        await ann.play_on()
        [cookie] = await ann.page.context.cookies()
        assert (cookie["secure"], ann.faults) == (True, [])

        async with http_from("127.0.0.2", proxy) as greedy:
            answers = await asyncio.gather(
                *(
                    greedy.get(
                        "/games/nosuch-1",
                        headers={"X-Forwarded-For": f"127.0.1.{number}", "Accept": "text/html"},
                    )
                    for number in range(3 * RECORDS_AT_ONCE)
                )
            )
            refused = next(it for it in answers if it.status == 429)
            page = await refused.text()
        async with http_from("127.0.0.3", proxy) as other:
            assert (await other.get("/games/nosuch-1")).status == 404

        await ann.page.route("/refused", lambda it: it.fulfill(body=page, content_type="text/html"))
        await ann.page.goto("/refused")
        await expect(ann.page.locator("h1")).to_have_text("Too many requests")
        await expect(ann.page.get_by_role("link", name="Try again")).to_be_visible()
