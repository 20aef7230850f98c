/* One trick: what may be played to it, who wins it, and what a card gives away. See tricks.py. */
#pragma once

#include "series.h"

static inline Trick led_by(int seat) {
    return (Trick){.leader = seat, .winner = seat, .led = NO_SUIT, .best = NO_CARD};
}

static inline Cards playable(const Trick *trick, Cards hand) {
    if (trick->led == NO_SUIT)
        return hand;
    uint64_t following = hand.plain & plain_suit(trick->led), excuse = hand.trumps & EXCUSE_BIT;
    if (following)
        return (Cards){following, excuse};
    uint64_t trumps = hand.trumps & ALL_TRUMPS;
    if (!trumps)
        return hand;
    int beaten = trick->best < PETIT ? 0 : trick->best - PETIT + 1;
    uint64_t higher = trumps >> beaten << beaten;
    return (Cards){0, (higher ? higher : trumps) | excuse};
}

/* What it shows of a hand not to follow a plain suit. */
static inline void note_lacks(const Trick *trick, Seat *player, int card, int suit) {
    player->voids |= (unsigned)(suit != trick->led) << trick->led;
    if (suit != TRUMPS) {
        player->voids |= 1u << TRUMPS;
        player->ceiling = 0;
    } else if (card < trick->best && trick->best - PETIT < player->ceiling) {
        player->ceiling = trick->best - PETIT;
    }
}

static inline void add_to_trick(Trick *trick, Seat *player, int seat, int card) {
    int suit = suit_of(card);
    trick->cards = join(trick->cards, only(card));
    trick->count++;
    if (suit == NO_SUIT) {
        trick->is_excuse_led = trick->count == 1;
        return;
    }
    if (trick->led == NO_SUIT)
        trick->led = suit;
    else if (suit != trick->led || suit == TRUMPS)
        note_lacks(trick, player, card, suit);
    bool wins = ((suit == trick->led) | (suit == TRUMPS)) & (card > trick->best);
    trick->best = wins ? card : trick->best;
    trick->winner = wins ? seat : trick->winner;
}
