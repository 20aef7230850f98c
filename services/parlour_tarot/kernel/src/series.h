/* The state of a series of deals. */
#pragma once

#include "cards.h"
#include "parlour/kernel/strategy.h"

enum { FEWEST_PLAYERS = 3, MOST_PLAYERS = 5, PLACES = MOST_PLAYERS + 1 };
enum { PASS, PRISE, GARDE, GARDE_SANS, GARDE_CONTRE, BIDS, NO_BID = -1 };
enum { HANDFUL_KINDS = 3, NO_HANDFUL_KIND = -1, CALLS = 16, MAX_REDEALS = 20 };
typedef enum { BIDDING, DECLARING, CALLING, DISCARDING, SHOWING, PLAYING, STEPS } Step;

/* The actions. A card is its own number, whether it is played, discarded or shown. */
enum {
    FIRST_BID = DECK,
    NO_SLAM = FIRST_BID + BIDS,
    SLAM,
    FIRST_CALL, /* the kings, and then the queens, knights and jacks */
    NO_HANDFUL = FIRST_CALL + CALLS,
    FIRST_HANDFUL,
    ACTIONS = FIRST_HANDFUL + HANDFUL_KINDS
};

typedef struct {
    Cards cards;
    int count, leader, winner;
    int led;  /* the suit of the first card other than the Excuse */
    int best; /* the winning card. Trumps are numbered above every suit. */
    bool is_excuse_led;
} Trick;

/* A discard or a handful while its cards are chosen. */
typedef struct {
    Cards fixed, among, chosen;
    int count; /* how many are still to choose */
    int handful_kind;
} Pick;

typedef struct {
    Cards hand, played;
    uint64_t handful, won_trumps;
    int bid, half_points;
    unsigned voids; /* a bit for each suit that it has failed to play */
    int ceiling;    /* the highest trump that its play leaves possible */
} Seat;

typedef struct {
    Step step;
    int first, taker, contract, slam;
    int called, call; /* the card, and its place among the calls */
    bool dog_shown;
    Cards dog, discard;
    Pick pick;
    Trick trick;
    int tricks, cards_played;
    uint8_t order[DECK];     /* in which they were played */
    unsigned winners;        /* the seats that have won a trick */
    uint64_t earlier_trumps; /* those of the trick before */
    int handful_bonus;
    Seat seats[MOST_PLAYERS];
} Deal;

typedef struct {
    State state;
    bool with_call, lead_called_suit, equal_split, redeal, has_preset_deal;
    int hand_size, dog_size, preset_taker, preset_call;
    uint8_t preset_deal[DECK];
    int deals, finished, shuffles, redeals;
    int half_totals[MOST_PLAYERS];
    Deal deal;
} Series;

static inline int called_card(int call) { return call % 4 * RANKS + RANKS - 1 - call / 4; }

/* The cards that the taker must hold to make a call: all those of the higher ranks. */
static inline uint64_t needed_to_call(int call) {
    return (call >= 4 ? KINGS : 0) | (call >= 8 ? QUEENS : 0) | (call >= 12 ? KNIGHTS : 0);
}

static inline Cards dealt_to(const Deal *deal, int seat) {
    Cards cards = join(deal->seats[seat].hand, deal->seats[seat].played);
    bool took_dog = seat == deal->taker && deal->dog_shown;
    return took_dog ? without(join(cards, deal->discard), deal->dog) : cards;
}

/* In observe.c. */
int observation_size(int players);
void observe(const State *state, int observer, float *out);

/* In redeal.c and inference.c. */
void redeal(State *state, int observer, DealCounts *counts, Rng *rng);
double imagine(Thinker *thinker, State *state);

extern const Strategy STRATEGY; /* in strategy.c */
