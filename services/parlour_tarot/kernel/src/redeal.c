/* Dealing anew what a seat cannot see, within all that counter.py infers. */
#include "deal.h"
#include "parlour/kernel/dealing.h"

/* To avoid a petit sec. If all of them fail, the cards stay where they are. */
enum { TRIES = 200 };

/* A place is a seat, or after the last seat the cards aside: the dog, and later the discard. */
static Cards *cards_at(Deal *deal, int players, int place) {
    return place < players   ? &deal->seats[place].hand
           : deal->dog_shown ? &deal->discard
                             : &deal->dog;
}

/* Bars the cards from every place but those in `places`. */
static void confine(Cards *barred, Cards cards, uint64_t places) {
    FOR_EACH_BIT(place, (bit(PLACES) - 1) & ~places)
        barred[place] = join(barred[place], cards);
}

static void bar_by_play(const Deal *deal, int seat, Cards *barred) {
    const Seat *player = &deal->seats[seat];
    FOR_EACH_BIT(suit, player->voids)
        barred[seat].plain |= plain_suit(suit);
    barred[seat].trumps |= ALL_TRUMPS >> player->ceiling << player->ceiling;
    if (player->handful & EXCUSE_BIT)
        barred[seat].trumps |= ~player->handful;
    confine(barred, (Cards){0, player->handful & ~deal->discard.trumps}, bit(seat));
}

static void bar_by_dog(const Deal *deal, int aside, Cards *barred) {
    if (deal->taker == NOBODY)
        return;
    Cards needed = {needed_to_call(deal->call), 0};
    if (!deal->dog_shown) {
        confine(barred, needed, bit(deal->taker));
        return;
    }
    confine(barred, join(needed, deal->dog), bit(deal->taker) | bit(aside));
    confine(barred, (Cards){0, deal->discard.trumps}, bit(aside));
    barred[aside] = join(barred[aside], (Cards){KINGS, ~deal->discard.trumps});
    if (deal->discard.trumps)
        barred[deal->taker].plain |= FREELY_DISCARDED;
}

static bool was_dealt_petit_sec(const Deal *deal, int players) {
    for (int seat = 0; seat < players; seat++)
        if (is_petit_sec(dealt_to(deal, seat)))
            return true;
    return false;
}

static void gather_hidden(Deal *deal, int players, uint64_t places, Dealing *dealing) {
    Cards barred[PLACES] = {0}, hidden = NO_CARDS;
    for (int seat = 0; seat < players; seat++)
        bar_by_play(deal, seat, barred);
    bar_by_dog(deal, players, barred);
    FOR_EACH_BIT(place, places) {
        hidden = join(hidden, *cards_at(deal, players, place));
        dealing->constraints.room[place] = size_of(*cards_at(deal, players, place));
    }
    for (int card = 0; card < DECK; card++) {
        if (!holds(hidden, card))
            continue;
        unsigned allowed = 0;
        FOR_EACH_BIT(place, places)
            allowed |= !holds(barred[place], card) << place;
        add_card(dealing, card, allowed);
    }
}

void redeal(State *state, int observer, DealCounts *counts, Rng *rng) {
    Series *series = (Series *)state;
    Deal deal = series->deal;
    int players = state->players;
    bool sees_aside = deal.dog_shown && observer == deal.taker;
    uint64_t places = (bit(players + !sees_aside) - 1) ^ bit(observer);
    Dealing dealing = {0};
    gather_hidden(&deal, players, places, &dealing);
    for (int tries = 0; tries < TRIES && deal_out(&dealing, counts, rng); tries++) {
        FOR_EACH_BIT(place, places)
            *cards_at(&deal, players, place) = NO_CARDS;
        for (int index = 0; index < dealing.constraints.count; index++) {
            Cards *cards = cards_at(&deal, players, dealing.places[index]);
            *cards = join(*cards, only(dealing.cards[index]));
        }
        if (!was_dealt_petit_sec(&deal, players)) {
            series->deal = deal;
            break;
        }
    }
    if (observer != state->actor)
        restart_pick(series);
}
