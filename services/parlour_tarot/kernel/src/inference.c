/* Guessing the hidden cards from the others' bids and play. */
#include "deal.h"
#include "parlour/kernel/policy.h"
#include "tricks.h"

/* The share of the others' bids, and of their cards, that are taken to have no reason. */
static const float BID_WHIM = 0.04f, CARD_WHIM = 0.4f;
/* This many deals are drawn, and one is kept by how well it suits the bids, a quick test. */
enum { DRAWS = 4 };
/* What a dealing costs of the budget. */
enum { DEALING = 45 };

/* The deal as it was before the first bid. */
static Series as_dealt(const Series *series) {
    const Deal *deal = &series->deal;
    Series past = *series;
    past.deal = new_deal(deal->first);
    past.deal.dog = deal->dog;
    past.state.actor = deal->first;
    for (int seat = 0; seat < series->state.players; seat++)
        past.deal.seats[seat] = new_seat(dealt_to(deal, seat));
    return past;
}

/* Plays `past` on, as far as the discard. */
static double retake_auction(Thinker *thinker, const Series *series, Series *past) {
    const Deal *deal = &series->deal;
    State *state = &past->state;
    int observer = series->state.actor;
    double chance = 1;
    while (past->deal.step == BIDDING && deal->seats[state->actor].bid != NO_BID) {
        int bid = FIRST_BID + deal->seats[state->actor].bid;
        double each = retake(thinker, state, bid, observer, BID_WHIM);
        chance *= series->preset_taker == NOBODY ? each : 1;
    }
    while (past->deal.step == DECLARING && deal->step > CALLING)
        step(state, state->actor == deal->slam ? SLAM : NO_SLAM);
    if (past->deal.step == CALLING)
        chance *= retake(thinker, state, FIRST_CALL + deal->call, observer, CARD_WHIM);
    return chance;
}

/* A taker discards with a purpose, so the cards that lie aside are not a random few. Those of a
   suit that the taker has failed to play stay there, and the others are chosen again. */
static void discard_again(Thinker *thinker, Series *series, Series *past) {
    Seat *taker = &series->deal.seats[series->deal.taker];
    Cards *discard = &series->deal.discard;
    uint64_t staying = 0;
    FOR_EACH_BIT(suit, taker->voids)
        staying |= plain_suit(suit);
    FOR_EACH_BIT(card, discard->plain & staying)
        step(&past->state, card);
    past->deal.pick.among = without(past->deal.pick.among, taker->played);
    for (Options options; past->deal.step == DISCARDING;) {
        list_options(thinker, &past->state, &options);
        step(&past->state, random_option(&options, BID_WHIM, &thinker->rng)->action);
    }
    taker->hand = without(join(taker->hand, *discard), past->deal.discard);
    *discard = past->deal.discard;
}

static void retake_discard(Thinker *thinker, Series *series, Series *past) {
    const Deal *deal = &series->deal;
    if (series->state.actor != deal->taker && !deal->discard.trumps) {
        discard_again(thinker, series, past);
        return;
    }
    FOR_EACH_BIT(card, deal->discard.plain & past->deal.pick.among.plain)
        step(&past->state, card);
    FOR_EACH_BIT(rank, deal->discard.trumps)
        step(&past->state, PETIT + rank);
}

static double retake_cards(Thinker *thinker, const Series *series, Series *past) {
    double chance = 1;
    for (int index = 0; index < series->deal.cards_played; index++) {
        if (past->deal.step == SHOWING)
            step(&past->state, NO_HANDFUL);
        chance *= retake(thinker, &past->state, series->deal.order[index], series->state.actor,
                         CARD_WHIM);
    }
    return chance;
}

double imagine(Thinker *thinker, State *state) {
    Series *series = (Series *)state, drawn = *series, past = drawn;
    double total = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        redeal(&drawn.state, state->actor, thinker->deal_counts, &thinker->rng);
        thinker->spent += DEALING;
        Series replayed = as_dealt(&drawn);
        double chance = retake_auction(thinker, &drawn, &replayed);
        total += chance;
        if (!draw || random_share(&thinker->rng) * total < chance) {
            *series = drawn;
            past = replayed;
        }
    }
    if (series->deal.step <= DISCARDING)
        return total;
    if (past.deal.step == DISCARDING)
        retake_discard(thinker, series, &past);
    return total * retake_cards(thinker, series, &past);
}
