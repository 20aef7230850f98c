#include "contract_options.h"

#include "deal.h"
#include "scoring.h"

static const float BID_SCALE = 15, SCALE = 1;
/* For the score alone, a table of four would pass half of its deals out. So the last to speak opens
   as if that gained this many points, and the others as if it gained a part of them. */
static const float BOLDNESS = 55;
/* A slam is too rare for its merit to be fitted. It is an option with all but this many of the top
   trumps, and has a merit that only playouts can outweigh. */
enum { TOP_TRUMPS = 8, MISSING_FOR_SLAM = 3, SLAM_MERIT = -10 };

static int honours_of(Cards hand, int suit) { return hand.plain >> (RANKS * suit + 10) & 15; }

static int length_of(Cards hand, int suit) {
    return capped(count_bits(hand.plain & plain_suit(suit)), SUIT_LENGTHS);
}

static int highest_trumps(Cards hand, int count) {
    return count_bits((hand.trumps & ALL_TRUMPS) >> (TRUMP_RANKS - count));
}

static void weigh_bid(const ContractWeights *all, const Series *series, Option *option) {
    const Deal *deal = &series->deal;
    int seat = series->state.actor, players = series->state.players;
    int place = (seat + players - deal->first) % players;
    Cards hand = deal->seats[seat].hand;
    const BidWeights *weights =
        &all->bids[players - FEWEST_PLAYERS + series->with_call][option->action - FIRST_BID];
    add_term(option, &weights->by_auction[deal->contract][place]);
    if (option->action == FIRST_BID + PASS)
        return;
    if (deal->taker == NOBODY && players > FEWEST_PLAYERS && !series->with_call)
        option->bonus = BOLDNESS * (place + 1) / players;
    int trumps = count_bits(hand.trumps & ALL_TRUMPS);
    int oudlers = (int)(hand.trumps >> (TRUMP_RANKS - 1) << 1 | (hand.trumps & PETIT_BIT));
    add_term(option, &weights->by_trumps[trumps]);
    add_term(option, &weights->by_oudlers[oudlers][capped(trumps / 2, LENGTHS)]);
    add_term(option, &weights->by_high_trumps[capped(highest_trumps(hand, 7), HIGH_TRUMPS)]);
    for (int suit = 0; suit < TRUMPS; suit++) {
        add_term(option, &weights->by_honours[honours_of(hand, suit)]);
        add_term(option, &weights->by_length[length_of(hand, suit)]);
    }
}

static void weigh_call(const ContractWeights *weights, Cards hand, Option *option) {
    int call = option->action - FIRST_CALL, suit = suit_of(called_card(call));
    add_term(option, &weights->call_by_rank[call / 4][holds(hand, called_card(call))]);
    add_term(option, &weights->call_by_suit[honours_of(hand, suit)][length_of(hand, suit)]);
}

static void add_discard(const ContractWeights *weights, const Deal *deal, int card,
                        Options *options) {
    Cards hand = without(deal->seats[deal->taker].hand, deal->pick.chosen);
    int suit = suit_of(card), kind = card % RANKS < 10 ? LOW_PIP : JACK + card % RANKS - 10;
    int length = length_of(hand, suit), honours = honours_of(hand, suit);
    int is_called = deal->called != NO_CARD && suit == suit_of(deal->called);
    Option *option = add_option(options, card);
    add_term(option, &weights->discard_by_room[kind][length][deal->pick.count - 1][honours >> 3]);
    add_term(option, &weights->discard_by_honours[kind][length][honours]);
    add_term(option, &weights->discard_by_call[kind][length][is_called]);
}

/* The lowest trumps are discarded or shown first, except for the Petit, which comes last. */
static void pick_options(const ContractWeights *weights, const Deal *deal, Options *options) {
    Cards among = without(deal->pick.among, deal->pick.chosen);
    if (!among.plain) {
        uint64_t others = among.trumps & ~PETIT_BIT;
        add_option(options, PETIT + (others ? lowest_bit(others) : 0));
    }
    for (int suit = 0; suit < TRUMPS; suit++) {
        uint64_t cards = among.plain & plain_suit(suit), pips = cards & ~(JACKS | KNIGHTS | QUEENS);
        FOR_EACH_BIT(card, cards ^ without_lowest(pips))
            add_discard(weights, deal, card, options);
    }
}

static bool may_slam(const Deal *deal, int seat) {
    return seat == deal->taker && deal->contract >= GARDE &&
           highest_trumps(deal->seats[seat].hand, TOP_TRUMPS) >= TOP_TRUMPS - MISSING_FOR_SLAM;
}

void contract_options(const ContractWeights *weights, const Series *series, Options *options) {
    const Deal *deal = &series->deal;
    int seat = series->state.actor;
    options->scale = deal->step == BIDDING ? BID_SCALE : SCALE * points_a_unit(series);
    if (deal->pick.count) {
        pick_options(weights, deal, options);
        return;
    }
    Action actions[ACTIONS];
    for (int index = 0, count = legal(&series->state, actions); index < count; index++) {
        int action = actions[index];
        if (action == SLAM && !may_slam(deal, seat))
            continue;
        Option *option = add_option(options, action);
        if (action == SLAM)
            option->merit = SLAM_MERIT;
        else if (action >= FIRST_HANDFUL)
            add_term(option, &weights->handful[has_bit(attackers(series), seat)]
                                              [action - FIRST_HANDFUL][deal->contract]);
        else if (deal->step == CALLING)
            weigh_call(weights, deal->seats[seat].hand, option);
        else if (deal->step == BIDDING)
            weigh_bid(weights, series, option);
    }
}
