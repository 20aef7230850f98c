#include "trick_options.h"

/* By rank, the ranks that beat it. */
static const uint8_t STRONGER[HAND] = {0xfe, 0xfc, 0xf8, 0x80, 0xe8, 0xc8, 0x88, 0};

static Cards cards_above(int card) { return (Cards)STRONGER[card % HAND] << card / HAND * HAND; }
static Cards cards_below(int card) { return suit_of(card) ^ cards_above(card) ^ only(card); }

static int play_of(const Deal *deal, int card) {
    if (!deal->trick)
        return LEADING;
    if (!(deal->led & only(card)))
        return DISCARDING;
    return STRENGTH[card % HAND] > deal->best ? WINNING : DUCKING;
}

static int whereabouts(Cards honour, int card, Cards hand, Cards unseen) {
    if (honour & hand)
        return honour == only(card) ? THIS_CARD : IN_HAND;
    return !(honour & unseen) ? GONE : honour & cards_above(card) ? OUT_ABOVE : OUT_BELOW;
}

static bool is_void_later(const Series *series, int to_come, Cards unseen) {
    bool is_void = to_come > count_bits(unseen);
    for (int place = 1; place <= to_come; place++)
        is_void |= !(unseen & ~series->deal.lacks[(series->state.actor + place) % PLAYERS]);
    return is_void;
}

/* The unseen cards below the weakest of a suit in hand, which could force it to win. */
static int exposure(Cards held, Cards unseen) {
    FOR_EACH_BIT(card, held)
        unseen &= cards_below(card);
    return count_bits(unseen);
}

static void weigh_card(const TrickWeights *weights, const Series *series, Option *option) {
    const Deal *deal = &series->deal;
    int card = option->action, tricks = deal->cards_played / PLAYERS;
    int to_come = PLAYERS - 1 - deal->cards_played % PLAYERS, kind = capped(card / HAND - 1, KINDS);
    Cards suit = suit_of(card), hand = deal->hands[series->state.actor];
    Cards all_unseen = ~(hand | deal->table), unseen = all_unseen & suit;
    int length = capped(count_bits(hand & suit) - 1, COUNTS);
    int higher = capped(count_bits(unseen & cards_above(card)), COUNTS);
    int lower = capped(count_bits(unseen & cards_below(card)), COUNTS);
    int guards = capped(count_bits(hand & cards_below(card)), COUNTS);
    int exposed = capped(exposure(hand & suit, unseen), COUNTS);
    int points =
        trick_points(&TRICK_CONTRACTS[deal->contract], deal->trick | only(card), tricks + 1);
    int stake = capped(points / 5 + 3, STAKES), is_void = is_void_later(series, to_come, unseen);
    int queen = whereabouts(suit & ALL_QUEENS, card, hand, unseen);
    int king =
        suit & KING_OF_HEARTS ? whereabouts(KING_OF_HEARTS, card, hand, unseen) : WHEREABOUTS;
    int holds_king = !!(hand & KING_OF_HEARTS), is_king_out = !!(all_unseen & KING_OF_HEARTS);
    weights += play_of(deal, card);
    add_term(option, &weights->by_card[kind][card % HAND][length]);
    add_term(option, &weights->by_rivals[higher][lower][to_come][kind]);
    add_term(option, &weights->by_stake[stake][to_come][higher][is_void]);
    add_term(option, &weights->by_honours[queen][king][!to_come][length]);
    add_term(option, &weights->by_suit[count_bits(unseen)][length][higher][is_void]);
    add_term(option, &weights->by_guard[exposed][length][guards][!unseen]);
    add_term(option, &weights->by_stage[tricks][higher][!lower][holds_king][is_king_out]);
}

void trick_options(const TrickWeights *weights, const Series *series, Options *options) {
    uint64_t cards = legal_trick_cards(&series->deal, series->state.actor);
    FOR_EACH_BIT(card, cards) {
        Option *option = add_option(options, card);
        if (without_lowest(cards))
            weigh_card(weights, series, option);
    }
}
