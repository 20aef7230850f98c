/* A deal of one of the five trick contracts, as in tricks.py and scoring.py. */
#pragma once

#include "series.h"

#define ALL_CARDS 0xffffffffu
#define ALL_SPADES 0x00ff0000u
#define ALL_QUEENS 0x20202020u
#define QUEEN_OF_SPADES (ALL_QUEENS & ALL_SPADES)
#define KING_OF_HEARTS 0x40000000u

typedef struct {
    int each_spade, each_queen, king_of_hearts, queen_of_spades, each_trick, first_and_last_trick;
    Cards stakes; /* the deal stops once these are taken */
} TrickContract;

static const TrickContract TRICK_CONTRACTS[CONTRACTS] = {
    [PARLIAMENT] = {.each_trick = -5, .king_of_hearts = -10, .stakes = ALL_CARDS},
    [SPADES] = {.each_spade = 5, .king_of_hearts = -10, .stakes = ALL_SPADES | KING_OF_HEARTS},
    [QUEENS] = {.each_queen = 10, .king_of_hearts = -10, .stakes = ALL_QUEENS | KING_OF_HEARTS},
    [ROYALTY] = {.king_of_hearts = 20,
                 .queen_of_spades = 10,
                 .stakes = KING_OF_HEARTS | QUEEN_OF_SPADES},
    [GUILLOTINE] = {.each_spade = 5,
                    .each_queen = 10,
                    .king_of_hearts = 10,
                    .first_and_last_trick = 5,
                    .stakes = ALL_CARDS},
};

/* By rank from the seven. The ten is next below the ace. */
static const int8_t STRENGTH[HAND] = {0, 1, 2, 6, 3, 4, 5, 7};

static inline int trick_points(const TrickContract *contract, Cards trick, int number) {
    return contract->each_spade * count_bits(trick & ALL_SPADES) +
           contract->each_queen * count_bits(trick & ALL_QUEENS) +
           contract->king_of_hearts * !!(trick & KING_OF_HEARTS) +
           contract->queen_of_spades * !!(trick & QUEEN_OF_SPADES) + contract->each_trick +
           contract->first_and_last_trick * (number == 1 || number == HAND);
}

static inline uint64_t legal_trick_cards(const Deal *deal, int seat) {
    Cards following = deal->hands[seat] & deal->led;
    return following ? following : deal->hands[seat];
}

/* Returns whether the deal is over. */
static inline bool play_to_trick(Series *series, int card) {
    Deal *deal = &series->deal;
    int seat = series->state.actor;
    lay_card(deal, seat, card);
    if (!deal->trick) {
        deal->led = suit_of(card);
        deal->best = -1;
    }
    bool follows = deal->led & only(card), wins = follows & (STRENGTH[card % HAND] > deal->best);
    deal->lacks[seat] |= follows ? 0 : deal->led;
    deal->best = wins ? STRENGTH[card % HAND] : deal->best;
    deal->winner = wins ? seat : deal->winner;
    deal->trick |= only(card);
    series->state.actor = (seat + 1) % PLAYERS;
    if (deal->cards_played % PLAYERS)
        return false;
    const TrickContract *contract = &TRICK_CONTRACTS[deal->contract];
    deal->points[deal->winner] += trick_points(contract, deal->trick, deal->cards_played / PLAYERS);
    series->state.actor = deal->winner;
    deal->trick = deal->led = 0;
    return !(contract->stakes & ~deal->table);
}
