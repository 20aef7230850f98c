"""The option that Guillotine and Dominoes have beside their deals."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_form_offers_the_ace_run_and_a_table_without_it_says_so(people):
    ann = await people.player()
    await ann.page.goto("/")
    await ann.press(ann.button("New table of Dominoes"))
    await expect(ann.page.get_by_label("Deals")).to_have_attribute("placeholder", "4")
    await expect(ann.page.get_by_label("Ace run")).to_be_checked()
    await people.table("dominoes", ann, "random", "random", "random", deals=1, ace_run=False)
    await ann.turn()
    await expect(ann.page.locator(".dominoes .aside")).to_contain_text("Ace runOff")
