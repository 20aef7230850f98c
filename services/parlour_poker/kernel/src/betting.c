#include "betting.h"

/* The second greatest of some amounts, which are added one by one. */
typedef struct {
    Chips first, second;
} TopTwo;

static void add_amount(TopTwo *top, Chips amount) {
    top->second = greater(top->second, lesser(top->first, amount));
    top->first = greater(top->first, amount);
}

static TopTwo top_two(const Chips *amounts, int count) {
    TopTwo top = {0, 0};
    for (int index = 0; index < count; index++)
        add_amount(&top, amounts[index]);
    return top;
}

static void pass_turn(Betting *betting, int after) {
    betting->actor = betting->waiting ? next_seat(betting->waiting, after) : CHANCE;
    if (betting->waiting)
        betting->waiting ^= 1u << betting->actor;
}

static void bet(Betting *betting, int seat, Chips chips) {
    betting->stacks[seat] -= chips;
    betting->bets[seat] += chips;
    betting->pot += chips;
}

void post(Betting *betting, const Stakes *stakes, int seats, bool is_pot_limit) {
    *betting = (Betting){.seats = seats, .is_pot_limit = is_pot_limit, .min_bet = stakes->min_bet};
    betting->live = seats_with_chips(stakes->stacks, seats);
    Chips antes[MAX_PLAYERS];
    for (int seat = 0; seat < seats; seat++)
        antes[seat] = lesser(stakes->antes[seat], stakes->stacks[seat]);
    Chips answered = top_two(antes, seats).second;
    for (int seat = 0; seat < seats; seat++) {
        if (stakes->dead_antes)
            betting->dead += antes[seat];
        else
            betting->staked[seat] = antes[seat] = lesser(antes[seat], answered);
        betting->pot += antes[seat];
        betting->stacks[seat] = stakes->stacks[seat] - antes[seat];
        bet(betting, seat, lesser(stakes->blinds[seat], betting->stacks[seat]));
        betting->high = greater(betting->high, betting->bets[seat]);
    }
    open_round(betting, stakes->big_blind);
}

void open_round(Betting *betting, int after) {
    const Chips *stacks = betting->stacks, *bets = betting->bets;
    betting->full_raise = betting->min_bet;
    betting->acted = betting->waiting = 0;
    /* A seat has nothing to decide if its blind covers all that any other could bet. */
    TopTwo reach = {0, 0};
    FOR_EACH_BIT(seat, betting->live)
        add_amount(&reach, stacks[seat] + bets[seat]);
    FOR_EACH_BIT(seat, betting->live) {
        betting->waiting |= (unsigned)(stacks[seat] && bets[seat] < reach.second) << seat;
    }
    pass_turn(betting, after);
    if (betting->actor >= 0 && !betting->waiting && bets[betting->actor] == betting->high)
        betting->actor = CHANCE;
}

bool may_raise(const Betting *betting) {
    int seat = betting->actor;
    Chips high = betting->high;
    if (betting->bets[seat] + betting->stacks[seat] <= high)
        return false;
    if (has_bit(betting->acted, seat) && high - betting->matched[seat] < betting->full_raise)
        return false;
    FOR_EACH_BIT(other, betting->live ^ bit(seat)) {
        if (betting->bets[other] + betting->stacks[other] > high)
            return true;
    }
    return false;
}

void fold(Betting *betting) {
    betting->live ^= 1u << betting->actor;
    if (!without_lowest(betting->live))
        betting->waiting = 0;
    pass_turn(betting, betting->actor);
}

void check_or_call(Betting *betting) {
    int seat = betting->actor;
    bet(betting, seat, to_call(betting));
    betting->acted |= 1u << seat;
    betting->matched[seat] = betting->high;
    pass_turn(betting, seat);
}

void raise_to(Betting *betting, Chips amount) {
    betting->full_raise = greater(betting->full_raise, amount - betting->high);
    betting->high = amount;
    betting->waiting = betting->live & seats_with_chips(betting->stacks, betting->seats);
    betting->waiting &= ~(1u << betting->actor);
    check_or_call(betting);
}

void close_round(Betting *betting) {
    Chips called = top_two(betting->bets, betting->seats).second;
    for (int seat = 0; seat < betting->seats; seat++) {
        bet(betting, seat, lesser(0, called - betting->bets[seat]));
        betting->staked[seat] += betting->bets[seat];
        betting->bets[seat] = 0;
    }
    betting->high = 0;
}
