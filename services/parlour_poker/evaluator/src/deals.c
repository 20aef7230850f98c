/* Every deal from the ranges. Where an exchange of suits leaves the spot as it is, one deal
   stands for all those that the exchanges turn it into. */
#include "equity.h"

typedef struct {
    uint8_t suit[SUIT_ORDERS][SUITS];
    int count;
} Symmetries;

static Combo exchanged(Combo combo, const uint8_t suit[SUITS]) {
    combo.first += suit[combo.first % SUITS] - combo.first % SUITS;
    combo.second += suit[combo.second % SUITS] - combo.second % SUITS;
    return combo;
}

static bool keeps_spot(const Spot *spot, const uint8_t suit[SUITS]) {
    for (int s = 0; s < SUITS; s++)
        if (in_suit(spot->board.cards, s) != in_suit(spot->board.cards, suit[s]) ||
            in_suit(spot->taken, s) != in_suit(spot->taken, suit[s]))
            return false;
    for (const Range *range = spot->ranges; range < spot->ranges + spot->players; range++)
        for (int i = 0; i < range->count; i++) {
            Combo image = exchanged(range->combos[i], suit);
            if (range->weight[image.first][image.second] != image.weight)
                return false;
        }
    return true;
}

static void keep(Symmetries *symmetries, const uint8_t suit[SUITS]) {
    for (int s = 0; s < SUITS; s++)
        symmetries->suit[symmetries->count][s] = suit[s];
    symmetries->count++;
}

static Symmetries find_symmetries(const Spot *spot) {
    Symmetries found = {.count = 0};
    for (int a = 0; a < SUITS; a++)
        for (int b = 0; b < SUITS; b++)
            for (int c = 0; c < SUITS; c++) {
                uint8_t suit[SUITS] = {a, b, c, 6 - a - b - c};
                if (a != b && a != c && b != c && keeps_spot(spot, suit))
                    keep(&found, suit);
            }
    return found;
}

int count_symmetries(const Spot *spot) { return find_symmetries(spot).count; }

/* Whether the combo is the least of its images. If so, `kept` are the exchanges that fix it. */
static bool is_least(Combo combo, const Symmetries *symmetries, Symmetries *kept) {
    uint64_t cards = hole_cards(combo).cards;
    kept->count = 0;
    for (int i = 0; i < symmetries->count; i++) {
        uint64_t image = hole_cards(exchanged(combo, symmetries->suit[i])).cards;
        if (image < cards)
            return false;
        if (image == cards)
            keep(kept, symmetries->suit[i]);
    }
    return true;
}

typedef struct {
    const Spot *spot;
    Part part;
    int divider;   /* the parts take turns at the deals as far as this player */
    int64_t found; /* of those deals */
    Hand holes[MAX_PLAYERS];
    double *outcomes;
} Dealer;

static void deal_to(int player, Dealer *dealer, uint64_t dealt, double weight,
                    const Symmetries *symmetries) {
    if (player == dealer->spot->players) {
        run_out(dealer->spot, dealer->holes, weight, dealer->outcomes);
        return;
    }
    const Range *range = &dealer->spot->ranges[player];
    for (int i = 0; i < range->count; i++) {
        Combo combo = range->combos[i];
        Hand hole = dealer->holes[player] = hole_cards(combo);
        Symmetries kept;
        if (hole.cards & dealt || !is_least(combo, symmetries, &kept))
            continue;
        if (player == dealer->divider && dealer->found++ % dealer->part.count != dealer->part.index)
            continue;
        int images = symmetries->count / kept.count;
        deal_to(player + 1, dealer, dealt | hole.cards, weight * combo.weight * images, &kept);
    }
}

void enumerate_deals(const Spot *spot, Part part, double outcomes[]) {
    Symmetries symmetries = find_symmetries(spot);
    Dealer dealer = {.spot = spot, .part = part, .outcomes = outcomes};
    /* Every part walks the deals up to the divider, so it is the first with enough for all. */
    int64_t deals = spot->ranges[0].count, enough = (int64_t)part.count * symmetries.count;
    while (deals < enough && dealer.divider + 1 < spot->players)
        deals *= spot->ranges[++dealer.divider].count;
    deal_to(0, &dealer, 0, 1, &symmetries);
}
