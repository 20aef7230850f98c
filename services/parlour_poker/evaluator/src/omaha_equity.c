/* Every deal of Omaha, or random ones. */
#include "omaha_equity.h"

#include <string.h>

#include "parlour/kernel/random.h"

static int64_t choose(int among, int count) {
    int64_t ways = 1;
    for (int i = 0; i < count; i++)
        ways = ways * (among - i) / (i + 1);
    return ways;
}

double count_omaha_deals(const OmahaSpot *spot) {
    double deals = 1;
    for (int p = 0, left = spot->left; p <= spot->players; left -= spot->packets[p++].lacking)
        deals *= (double)choose(left, spot->packets[p].lacking);
    return deals;
}

INLINE unsigned value_on(Hand board, const uint8_t hole[], int held) {
    return or_flush(best_in_row(row_of(board), hole, held), sum_of(hole, held), board);
}

INLINE unsigned player_value(const OmahaSpot *spot, Hand board, int player) {
    const uint8_t *hole = spot->packets[1 + player].cards;
    return spot->held == LEAST_HOLE ? value_on(board, hole, LEAST_HOLE)
                                    : value_on(board, hole, MOST_HOLE);
}

INLINE unsigned judge(const OmahaSpot *spot) {
    Hand board = sum_of(spot->packets[0].cards, RIVER);
    unsigned values[MAX_PLAYERS] = {0};
    for (int p = 0; p < spot->players; p++)
        values[p] = player_value(spot, board, p);
    return winners(values, spot->players);
}

typedef struct {
    OmahaSpot spot;
    int64_t to_skip, to_count;
    int open[1 + MAX_PLAYERS], count; /* the packets that lack cards */
    int64_t later[1 + MAX_PLAYERS];   /* for each, the ways to deal those after it */
    double *outcomes;
} Dealer;

/* Deals the `lacking` cards of an open packet from the first `below` of the deck, and so on. */
static void deal_on(Dealer *dealer, int at, int lacking, const uint8_t deck[], int left, int below) {
    Packet *packet = &dealer->spot.packets[dealer->open[at]];
    for (int place = lacking - 1; place < below && dealer->to_count; place++) {
        if (dealer->to_skip) {
            int64_t deals = choose(place, lacking - 1) * dealer->later[at];
            if (deals <= dealer->to_skip) {
                dealer->to_skip -= deals;
                continue;
            }
        }
        packet->cards[lacking - 1] = deck[place];
        if (lacking > 1) {
            deal_on(dealer, at, lacking - 1, deck, left, place);
        } else if (at + 1 < dealer->count) {
            uint8_t rest[DECK];
            int kept = 0, next = dealer->spot.packets[dealer->open[at + 1]].lacking;
            for (int i = 0; i < left; i++)
                if (!memchr(packet->cards, deck[i], packet->lacking))
                    rest[kept++] = deck[i];
            deal_on(dealer, at + 1, next, rest, kept, kept);
        } else {
            dealer->outcomes[judge(&dealer->spot)]++;
            dealer->to_count--;
        }
    }
}

void enumerate_omaha(const OmahaSpot *spot, int64_t first, int64_t end, double outcomes[]) {
    Dealer dealer = {*spot, .to_skip = first, .to_count = end - first, .outcomes = outcomes};
    int left = spot->left;
    for (int p = 0; p <= spot->players; left -= spot->packets[p++].lacking)
        if (spot->packets[p].lacking) {
            for (int at = 0; at < dealer.count; at++)
                dealer.later[at] *= choose(left, spot->packets[p].lacking);
            dealer.later[dealer.count] = 1;
            dealer.open[dealer.count++] = p;
        }
    if (dealer.count)
        deal_on(&dealer, 0, spot->packets[dealer.open[0]].lacking, spot->deck, spot->left,
                spot->left);
    else if (first < end)
        outcomes[judge(spot)]++;
}

void sample_omaha(const OmahaSpot *spot, uint64_t seed, int samples, double outcomes[]) {
    OmahaSpot deal = *spot;
    Rng rng = {seed};
    while (samples-- > 0) {
        int left = spot->left;
        memcpy(deal.deck, spot->deck, DECK);
        for (Packet *packet = deal.packets; packet <= deal.packets + spot->players; packet++)
            for (int i = 0; i < packet->lacking; i++) {
                int place = random_below(&rng, left);
                packet->cards[i] = deal.deck[place];
                deal.deck[place] = deal.deck[--left];
            }
        outcomes[judge(&deal)]++;
    }
}
