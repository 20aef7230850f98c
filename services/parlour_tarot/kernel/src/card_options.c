#include "card_options.h"

#include "deal.h"
#include "reading.h"

static const float SCALE = 0.4f;

/* The cards of one suit, or the trumps, from the lowest bit. */
static uint64_t in_suit(Cards cards, int suit) {
    return suit < TRUMPS ? cards.plain >> RANKS * suit & (bit(RANKS) - 1)
                         : cards.trumps & ALL_TRUMPS;
}

static uint64_t unseen_above(const Reading *reading, int card) {
    const Cards *unseen = &reading->unseen;
    return card < PETIT ? (unseen->plain & plain_suit(card / RANKS)) >> card
                        : unseen->trumps >> (card - PETIT);
}

/* Whether the seats that are still to play among these may beat the winning card. */
static int risk_from(const Reading *reading, unsigned seats, int led, int best) {
    if (!(seats &= reading->later) || led == NO_SUIT)
        return NONE_TO_COME;
    bool is_higher_out = unseen_above(reading, best);
    unsigned trumpers = seats & reading->with_trumps;
    if (best >= PETIT)
        FOR_EACH_BIT(seat, trumpers)
            if (!is_higher_out || PETIT + reading->series->deal.seats[seat].ceiling <= best + 1)
                trumpers ^= 1u << seat;
    if (led == TRUMPS)
        return trumpers ? MAY_HOLD_HIGHER : CANNOT_BEAT;
    if (trumpers & reading->voids[led])
        return MAY_TRUMP;
    if (best < PETIT && is_higher_out && seats & ~reading->voids[led])
        return MAY_HOLD_HIGHER;
    int left = count_bits(in_suit(reading->unseen, led));
    return trumpers ? MAY_BE_VOID + capped(left / (reading->series->state.players - 1), 4)
                    : CANNOT_BEAT;
}

static int help_of(int risk) {
    return risk == NONE_TO_COME ? 0 : risk < MAY_HOLD_HIGHER ? 1 : risk - MAY_HOLD_HIGHER + 2;
}

/* 1 if one of the seats trumps the suit, or has no trumps when it is trumps; 2 if one only throws.
 */
static int ruff_by(const Reading *reading, unsigned seats, int suit) {
    if (suit >= TRUMPS)
        return !!(seats & ~reading->with_trumps) + !(seats & reading->with_trumps);
    unsigned voids = seats & reading->voids[suit];
    return voids & reading->with_trumps ? 1 : voids ? 2 : 0;
}

/* What is the same for all the cards of a suit. */
typedef struct {
    int number, play;
    uint64_t held, unseen;
    int length, out, foes, friends; /* as indices */
} Suit;

static Suit read_suit(const Reading *reading, int suit) {
    int led = reading->series->deal.trick.led;
    uint64_t held = in_suit(reading->hand, suit), unseen = in_suit(reading->unseen, suit);
    return (Suit){
        .number = suit,
        .play = led == NO_SUIT   ? LEADING
                : suit == led    ? FOLLOWING
                : suit == TRUMPS ? TRUMPING
                                 : THROWING,
        .held = held,
        .unseen = unseen,
        .length = length_class(count_bits(held) - 1),
        .out = capped((count_bits(unseen) + 1) / 2, LENGTHS),
        .foes = ruff_by(reading, reading->foes, suit),
        .friends = ruff_by(reading, reading->friends, suit),
    };
}

static void weigh_lead(const CardWeights *weights, const Reading *reading, const Suit *suit,
                       Option *option) {
    const Series *series = reading->series;
    const Deal *deal = &series->deal;
    int ranks = suit->number < TRUMPS ? RANKS : TRUMP_RANKS;
    int to_taker = deal->taker - series->state.actor;
    to_taker += to_taker < 0 ? series->state.players : 0;
    int place = to_taker == 1 ? 0 : to_taker == series->state.players - 1 ? 1 : 2;
    int ruff = ruff_by(reading, 1u << deal->taker, suit->number);
    int is_new = (suit->held | suit->unseen) == bit(ranks) - 1;
    int is_called = deal->called != NO_CARD && suit->number == suit_of(deal->called);
    add_term(option,
             &weights->lead_by_honours[suit->held >> (ranks - 2)][suit->unseen >> (ranks - 3)]);
    add_term(option, &weights->lead_by_taker[place][ruff][is_new][is_called]);
    add_term(option, &weights->lead_by_length[suit->length][suit->out]);
}

static void add_card(const CardWeights *weights, const Reading *reading, const Suit *suit, int card,
                     int kind, Options *options) {
    const Trick *trick = &reading->series->deal.trick;
    int play = suit->play, is_lead = play == LEADING, led = is_lead ? suit->number : trick->led;
    bool wins = (play != THROWING) & (card != EXCUSE) & (card > trick->best);
    int was_ours = has_bit(reading->friends, trick->winner), is_ours = wins | was_ours;
    int best = wins ? card : trick->best, risk = risk_from(reading, reading->foes, led, best);
    int help = help_of(risk_from(reading, reading->friends, led, best));
    int safety = (risk > CANNOT_BEAT) + (risk >= MAY_HOLD_HIGHER);
    int higher = capped(count_bits(unseen_above(reading, card)), HIGHER);
    Option *option = add_option(options, card);
    weights += kind;
    add_term(option, &weights->by_risk[play][risk][help][is_ours]);
    add_term(option, &weights->by_stake[reading->stake][was_ours][safety][is_ours]);
    add_term(option, &weights->by_rank[play][higher][suit->length]);
    add_term(option, &weights->by_suit[is_lead][suit->foes][suit->friends][suit->out]);
    add_term(option, &weights->by_trumps[is_lead][reading->own_trumps][reading->unseen_trumps]);
    add_term(option,
             &weights->by_petit[is_lead][reading->petit][reading->stage][is_ours & (safety < 2)]);
    add_term(option, &weights->by_table[reading->table][trick->count][is_ours]);
    if (is_lead)
        weigh_lead(weights, reading, suit, option);
}

static void add_suit(const CardWeights *weights, const Reading *reading, uint64_t cards,
                     Options *options) {
    Suit suit = read_suit(reading, suit_of(lowest_bit(cards)));
    uint64_t pips = cards & ~(JACKS | KNIGHTS | QUEENS | KINGS);
    if (pips)
        add_card(weights, reading, &suit, lowest_bit(pips), LOW_PIP, options);
    if (without_lowest(pips) && suit.play != THROWING &&
        highest_bit(pips) > reading->series->deal.trick.best)
        add_card(weights, reading, &suit, highest_bit(pips), HIGH_PIP, options);
    FOR_EACH_BIT(card, cards ^ pips)
        add_card(weights, reading, &suit, card, KING - (RANKS - 1 - card % RANKS), options);
}

static void add_trumps(const CardWeights *weights, const Reading *reading, uint64_t trumps,
                       Options *options) {
    Suit suit = read_suit(reading, TRUMPS);
    if (trumps & PETIT_BIT)
        add_card(weights, reading, &suit, PETIT, THE_PETIT, options);
    uint64_t left = trumps & ~PETIT_BIT;
    for (int kind = LOW_TRUMP; left; kind = MIDDLE_TRUMP) {
        int rank = lowest_bit(left);
        uint64_t above = suit.unseen >> rank << rank;
        left &= above ? ~(bit(lowest_bit(above)) - 1) : 0;
        kind += kind == MIDDLE_TRUMP && !left;
        add_card(weights, reading, &suit, PETIT + rank, kind, options);
    }
}

void card_options(const CardWeights weights[ROLES][CARD_KINDS], const Series *series,
                  Options *options) {
    Cards cards = legal_cards(series);
    if (size_of(cards) == 1) {
        add_option(options,
                   cards.plain ? lowest_bit(cards.plain) : PETIT + lowest_bit(cards.trumps));
        return;
    }
    Reading reading = read_table(series);
    options->scale = SCALE * points_a_unit(series);
    for (int suit = 0; suit < TRUMPS; suit++)
        if (cards.plain & plain_suit(suit))
            add_suit(weights[reading.role], &reading, cards.plain & plain_suit(suit), options);
    if (cards.trumps & ALL_TRUMPS)
        add_trumps(weights[reading.role], &reading, cards.trumps & ALL_TRUMPS, options);
    if (cards.trumps & EXCUSE_BIT) {
        Suit none = read_suit(&reading, NO_SUIT);
        add_card(weights[reading.role], &reading, &none, EXCUSE, THE_EXCUSE, options);
    }
}
