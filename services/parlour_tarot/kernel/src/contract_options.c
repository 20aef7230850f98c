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

static int honours_of(Cards hand, int suit) { return hand.plain >> (RANKS * suit + PIPS) & 15; }

static int length_of(Cards hand, int suit) {
    return capped(count_bits(hand.plain & plain_suit(suit)), SUIT_LENGTHS);
}

static int highest_trumps(Cards hand, int count) {
    return count_bits((hand.trumps & ALL_TRUMPS) >> (TRUMP_RANKS - count));
}

static int table_of(const Series *series) {
    return series->state.players - FEWEST_PLAYERS + series->with_call;
}

static void describe_hand(const HandWeights *weights, const Series *series, Facts *facts) {
    const Deal *deal = &series->deal;
    Cards hand = without(deal->seats[series->state.actor].hand, deal->pick.chosen);
    int oudlers = (int)(hand.trumps >> (TRUMP_RANKS - 1) << 1 | (hand.trumps & PETIT_BIT));
    add_fact(facts, &weights->table[table_of(series)]);
    add_fact(facts, &weights->trumps[count_bits(hand.trumps & ALL_TRUMPS)]);
    add_fact(facts, &weights->oudlers[oudlers]);
    add_fact(facts, &weights->top_trumps[highest_trumps(hand, TOPS)]);
    add_fact(facts, &weights->high_trumps[highest_trumps(hand, HIGH_TRUMPS)]);
    for (int suit = 0; suit < TRUMPS; suit++) {
        add_fact(facts, &weights->honours[honours_of(hand, suit)]);
        add_fact(facts, &weights->lengths[length_of(hand, suit)][honours_of(hand, suit) >> 3]);
    }
}

static void add_bid(const ContractWeights *weights, const Series *series, int action,
                    Options *options) {
    const Deal *deal = &series->deal;
    int players = series->state.players, table = table_of(series);
    int place = (series->state.actor + players - deal->first) % players;
    Option *option = add_option(options, action, &weights->bids[table][action - FIRST_BID]);
    add_fact(&option->facts, &weights->auction[table][deal->contract][place]);
    if (action != FIRST_BID + PASS && deal->taker == NOBODY && players > FEWEST_PLAYERS &&
        !series->with_call)
        option->bonus = BOLDNESS * (place + 1) / players;
}

static void add_call(const ContractWeights *weights, Cards hand, int action, Options *options) {
    int call = action - FIRST_CALL, suit = suit_of(called_card(call));
    Facts *facts = &add_option(options, action, &weights->calls)->facts;
    add_fact(facts, &weights->call_rank[call / 4][holds(hand, called_card(call))]);
    add_fact(facts, &weights->call_honours[honours_of(hand, suit)]);
    add_fact(facts, &weights->call_length[length_of(hand, suit)]);
}

static void add_discard(const ContractWeights *weights, const Deal *deal, int card,
                        Options *options) {
    Cards hand = without(deal->seats[deal->taker].hand, deal->pick.chosen);
    int kind = card % RANKS < PIPS ? LOW_PIP : JACK + card % RANKS - PIPS;
    int suit = suit_of(card), length = length_of(hand, suit);
    int is_called = deal->called != NO_CARD && suit == suit_of(deal->called);
    Facts *facts = &add_option(options, card, &weights->discards)->facts;
    add_fact(facts, &weights->discard_room[length][deal->pick.count - 1]);
    add_fact(facts, &weights->discard_honours[kind][honours_of(hand, suit)]);
    add_fact(facts, &weights->discard_length[kind][length][is_called]);
}

static void add_handful(const ContractWeights *weights, const Series *series, int action,
                        Options *options) {
    bool attacks = has_bit(attackers(series), series->state.actor);
    add_fact(&add_option(options, action, &weights->handfuls)->facts,
             &weights->handful[attacks][action - FIRST_HANDFUL][series->deal.contract]);
}

/* The lowest trumps are discarded or shown first, except for the Petit, which comes last. */
static void pick_options(const ContractWeights *weights, const Deal *deal, Options *options) {
    Cards among = without(deal->pick.among, deal->pick.chosen);
    if (!among.plain) {
        uint64_t others = among.trumps & ~PETIT_BIT;
        add_option(options, PETIT + (others ? lowest_bit(others) : 0), NULL);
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

static void add_action(const ContractWeights *weights, const Series *series, int action,
                       Options *options) {
    const Deal *deal = &series->deal;
    if (deal->step == BIDDING)
        add_bid(weights, series, action, options);
    else if (deal->step == CALLING)
        add_call(weights, deal->seats[series->state.actor].hand, action, options);
    else if (action >= FIRST_HANDFUL)
        add_handful(weights, series, action, options);
    else if (action != SLAM)
        add_option(options, action, NULL);
    else if (may_slam(deal, series->state.actor))
        add_option(options, action, NULL)->merit = SLAM_MERIT;
}

VECTORISED void contract_options(const ContractWeights *weights, const Series *series,
                                 Options *options) {
    const Deal *deal = &series->deal;
    bool is_bidding = deal->step == BIDDING;
    options->scale = is_bidding ? BID_SCALE : SCALE * points_a_unit(series);
    Action actions[ACTIONS];
    if (deal->pick.count)
        pick_options(weights, deal, options);
    else
        for (int index = 0, count = legal(&series->state, actions); index < count; index++)
            add_action(weights, series, actions[index], options);
    if (options->count > 1)
        describe_hand(is_bidding ? &weights->bidding : &weights->after_bidding, series,
                      &options->facts);
}
