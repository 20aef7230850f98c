/* Paying the main pot and the side pots, as in pots.py. */
#include "table.h"

/* Equal shares, with the odd chips one each to the first winners from the button's left. */
static void split(Betting *betting, Chips amount, unsigned winners, int button) {
    int count = count_bits(winners);
    Chips share = count == 1 ? amount : amount / count, odd = amount - share * count;
    for (int seat = button; count--;) {
        seat = next_seat(winners, seat);
        betting->stacks[seat] += share + (odd-- > 0);
    }
}

static unsigned strongest(unsigned seats, const uint32_t *strengths) {
    unsigned winners = 0;
    uint32_t best = 0;
    FOR_EACH_BIT(seat, seats)
        best = strengths[seat] > best ? strengths[seat] : best;
    FOR_EACH_BIT(seat, seats)
        winners |= (unsigned)(strengths[seat] == best) << seat;
    return winners;
}

void award(Hand *hand, int button, bool is_omaha) {
    Betting *betting = &hand->betting;
    const Chips *staked = betting->staked;
    uint32_t strengths[MAX_PLAYERS] = {0};
    if (without_lowest(betting->live))
        FOR_EACH_BIT(seat, betting->live) {
            Cards hole = hand->holes[seat], board = hand->boards[STREETS - 1];
            strengths[seat] = is_omaha ? omaha_strength(hole, board) : strength(hole | board);
        }
    Chips paid = 0;
    for (unsigned seats = betting->live, above; seats; seats = above) {
        Chips level = betting->pot, held = betting->dead;
        FOR_EACH_BIT(seat, seats)
            level = lesser(level, staked[seat]);
        above = 0;
        FOR_EACH_BIT(seat, seats)
            above |= (unsigned)(staked[seat] > level) << seat;
        for (int seat = 0; seat < betting->seats; seat++)
            held += above ? lesser(staked[seat], level) : staked[seat];
        split(betting, held - paid, strongest(seats, strengths), button);
        paid = held;
    }
}
