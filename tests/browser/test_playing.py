import re

import pytest
from playwright.async_api import expect

from tests.browser.people import PHONE, SMALLEST, moves_of, only_chromium, taker_s_deal, type_over

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    "game",
    [
        pytest.param(it, marks=[pytest.mark.long] * (it in ("guillotine", "carcassonne")))
        for it in SMALLEST
    ],
)
async def test_a_game_is_played_to_its_end_by_clicking_with_a_reload_on_the_way(people, hall, game):
    bots, options = SMALLEST[game]
    ann = await people.player()
    table = await people.table(game, ann, *["heuristic"] * bots, **options)
    for _ in range(2):
        await ann.turn()
        await ann.move()

    async def sight():
        turn = await ann.turn()
        return turn, await ann.hand(), await ann.page.locator("[data-choice]").count()

    before = await sight()
    await ann.page.reload()
    assert before[0] is not None
    assert await sight() == before

    scores = await ann.play_on()
    record = await hall.record(table)
    assert (scores, record.substituted[0], record.ejections) == (record.scores, 0, [])


@pytest.mark.long
async def test_a_taker_bids_calls_discards_and_shows_a_handful_by_touch(people, hall):
    own = [*(f"{rank}T" for rank in range(12, 22)), "1H", "2H", "3H", "KC", "KD"]
    deal = taker_s_deal(own)
    ann = await people.player(device=PHONE)
    table = await people.table("tarot", ann, *["heuristic"] * 4, deals=1, deal=deal)
    card = lambda name: ann.page.locator(f"[data-card='{name}']")  # noqa: E731

    for name in ("Garde", "No slam"):
        await ann.press(ann.button(name))
    await ann.press(ann.page.locator("[data-move='call KS']"))
    await expect(ann.button("Discard (0 of 3)")).to_be_disabled()
    await ann.press(card("KC"))
    await expect(ann.page.locator(".caption.fault")).to_contain_text("never discarded")
    for name in ("1H", "2H", "4H"):
        await ann.press(card(name))
    await ann.press(card("3H"))
    await expect(ann.page.locator(".caption.fault")).to_contain_text("That is 3 already")
    await ann.press(card("12T"))
    await expect(ann.page.locator(".caption.fault")).to_have_text(
        "Discard a trump only when nothing else is left to discard. Choose among the raised ones."
    )
    await ann.press(ann.button("Discard (3 of 3)"))
    await ann.press(ann.button("10 trumps"))
    for name in own[:10]:
        await ann.press(card(name))
    await ann.press(ann.button("Show a handful (10 of 10)"))

    await ann.play_on()
    assert moves_of(await hall.record(table), 0)[:5] == [
        "garde",
        "no-slam",
        "call KS",
        "discard 1H 2H 4H",
        f"handful {' '.join(own[:10])}",
    ]
    assert await ann.page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.long
async def test_guillotine_sorts_the_hand_for_the_contract_and_strikes_out_the_used_ones(people):
    ann = await people.player()
    await people.table("guillotine", ann, "heuristic", "heuristic", "heuristic")
    await ann.turn()
    for_tricks = await ann.hand()
    await expect(ann.page.locator(".contracts s")).to_have_count(0)
    await ann.press(ann.page.locator("[data-move=dominoes]"))
    await expect(ann.page.locator(".columns .column")).to_have_count(4)
    for_dominoes = await ann.hand()
    assert for_dominoes != for_tricks
    assert sorted(for_dominoes) == sorted(for_tricks)

    passes = set()
    while await ann.turn() and not await ann.page.locator(".contracts").count():
        [*_, turn] = (it["turn"] for it in ann.heard if it.get("turn"))
        passes.add(is_offered := await ann.button("Pass").is_visible())
        assert is_offered == ("pass" in turn["legal"])
        await ann.move()
    assert passes == {True, False}
    await expect(ann.page.locator(".contracts s")).to_have_text(["Dominoes"])
    await expect(ann.page.locator(".contracts button:has(s)")).to_be_disabled()


async def test_a_wrong_card_is_explained_and_costs_no_seat_even_at_a_strict_table(people, hall):
    ann = await people.player()
    table = await people.table(
        "dominoes", "heuristic", ann, "random", "random", deals=1, strict=True
    )
    turn = await ann.turn()
    await ann.press(ann.page.locator(".hand .barred").first)
    await expect(ann.page.locator(".caption.fault")).to_have_text(re.compile("spinner|one rank"))
    await ann.move()
    assert await ann.turn() != turn
    await ann.play_on()
    assert (await hall.record(table)).ejections == []


async def test_with_confirmation_on_a_card_is_played_only_when_confirmed(people):
    ann = await people.player()
    await people.table("dominoes", ann, "random", "random", "random", deals=1)
    await ann.turn()
    first, second, *_ = dealt = await ann.hand()
    await ann.page.get_by_text("Preferences").click()
    await ann.page.get_by_label("Confirm before playing").check()
    for card, answer in ((first, "Cancel"), (second, "Confirm")):
        await ann.press(ann.page.locator(f"[data-card='{card}']"))
        await ann.button(answer).click()
    await expect(ann.page.locator(".hand [data-card]")).to_have_count(7)
    assert await ann.hand() == [card for card in dealt if card != second]


@pytest.mark.long
async def test_a_game_is_played_with_the_keyboard_alone(people, hall):
    ann = await people.player()
    table = await people.table("dominoes", ann, "random", "random", "random", deals=1)
    await ann.turn()
    [_, second, *_] = await ann.hand()
    for _ in range(2):
        await ann.page.keyboard.press("ArrowRight")
    while await ann.turn():
        if await ann.page.locator(".hand [data-move]").count():
            await expect(ann.page.locator(".hand [data-move]:focus")).to_have_count(1)
        await ann.page.keyboard.press("Enter")
    assert moves_of(await hall.record(table), 0)[0] == second


@pytest.mark.long
async def test_a_bet_is_sized_by_a_preset_or_by_typing(people, hall):
    ann, bob = await people.player(), await people.player()
    table = await people.table("holdem", ann, bob, hands=1)
    await expect(ann.page.locator(".plate.acting")).to_be_visible()
    seat = int(await ann.page.locator(".plate.acting").get_attribute("data-seat"))
    opener, other = (ann, bob) if seat == 0 else (bob, ann)
    await opener.button("Pot").click()
    await opener.button("Raise to 6").click()
    size = other.page.get_by_role("spinbutton")
    await type_over(size, "7")
    await expect(other.button("10 to 200")).to_be_disabled()
    await type_over(size, "37")
    await size.press("Enter")
    await opener.button("Fold").click()
    record = await hall.record(table)
    assert moves_of(record, seat) + moves_of(record, 1 - seat) == ["raise 6", "fold", "raise 37"]


async def test_a_tile_is_turned_placed_and_claimed_on_a_board_that_pans_and_zooms(people):
    ann = await people.player()
    await people.table("carcassonne", ann, "heuristic")
    page, board = ann.page, ann.page.locator(".board")
    await ann.turn()

    async def view_box():
        return [float(figure) for figure in (await board.get_attribute("viewBox")).split()]

    whole, box = await view_box(), await board.bounding_box()
    await page.mouse.move(box["x"] + 30, box["y"] + 30)
    await page.mouse.down()
    await page.mouse.move(box["x"] + 130, box["y"] + 30, steps=4)
    await page.mouse.up()
    assert (await view_box())[0] < whole[0]
    await ann.button("Zoom in").click()
    assert (await view_box())[2] < whole[2]
    await ann.button("Show the whole board").click()
    assert await view_box() == whole

    await page.locator(".tiles > g").first.click(force=True)
    await expect(page.locator(".caption.fault")).to_contain_text("empty square")
    [*_, turn] = (it["turn"] for it in ann.heard if it.get("turn"))
    squares = [move[5:].rpartition(" ")[0] for move in turn["legal"]]
    await page.locator(f"[data-square='{max(squares, key=squares.count)}']").click()
    unturned = await ann.button("Place").get_attribute("data-move")
    await page.keyboard.press("r")
    turned = await ann.button("Place").get_attribute("data-move")
    assert turned != unturned
    await ann.button("Place").click()
    await page.locator(".spot").first.click()
    await expect(page.locator(".followers .of-0")).to_have_count(1)
    frames = [frame for it in ann.heard for frame in it.get("frames", ())]
    assert {"type": "moved", "seat": 0, "move": turned} in [frame["event"] for frame in frames]


@only_chromium
async def test_two_fingers_zoom_the_board(people):
    ann = await people.player(device=PHONE)
    await people.table("carcassonne", ann, "heuristic")
    await ann.turn()
    board, screen = ann.page.locator(".board"), await ann.page.context.new_cdp_session(ann.page)
    box = await board.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, spread in (("touchStart", 30), ("touchMove", 45), ("touchMove", 60)):
        fingers = [{"x": x - spread, "y": y, "id": 0}, {"x": x + spread, "y": y, "id": 1}]
        await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    await expect(board).to_have_attribute("viewBox", re.compile(r" 2[45]\d[.\d]*$"))


@pytest.mark.long
async def test_the_moves_of_bots_are_shown_one_by_one_before_the_next_turn(people):
    ann = await people.player()
    await people.table("dominoes", ann, "random", "random", "random", deals=1)
    await ann.turn()
    await ann.page.get_by_text("Preferences").click()
    await ann.page.get_by_label("Show moves").select_option("Brisk")
    await ann.page.evaluate(
        """() => {
          const caption = document.querySelector(".caption");
          window.captions = new Set();
          new MutationObserver(() => captions.add(caption.textContent))
            .observe(caption, { subtree: true, childList: true, characterData: true });
        }"""
    )
    await ann.move()
    await ann.turn()
    captions = await ann.page.evaluate("[...captions].join()")
    assert re.search(r"Random bot 2 p.*Random bot 3 p.*Your turn", captions)
