#include "card_options.h"

#include "deal.h"

static const float SCALE = 0.4f;

/* The few are told apart, and the many are not. */
static int length_class(int count) {
    static const uint8_t CLASSES[] = {0, 1, 2, 3, 3, 4, 4, 4, 5};
    return CLASSES[capped(count, sizeof CLASSES)];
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
    int left = count_bits(reading->suits[led].unseen);
    return trumpers ? MAY_BE_VOID + capped(left / (reading->series->state.players - 1), 4)
                    : CANNOT_BEAT;
}

static int help_of(int risk) {
    return risk == NONE_TO_COME ? 0 : risk < MAY_HOLD_HIGHER ? 1 : risk - MAY_HOLD_HIGHER + 2;
}

static void describe_suit(const CardWeights *weights, const Reading *reading, int number,
                          bool is_thrown, Facts *facts) {
    const Deal *deal = &reading->series->deal;
    const Suit *suit = &reading->suits[number];
    int friends = ruff_by(reading, reading->friends, number);
    int later = ruff_by(reading, reading->later, number);
    bool is_unplayed = (suit->held | suit->unseen) == bit(RANKS) - 1;
    bool is_called = deal->called != NO_CARD && has_bit(plain_suit(number), deal->called);
    uint64_t dog = deal->dog_shown ? deal->dog.plain & suit->unseen << RANKS * number : 0;
    add_fact(facts, &weights->lengths[is_thrown][suit->length][suit->unseen_length]);
    add_fact(facts, &weights->ruffs[is_thrown][suit->foes_ruff][friends][later]);
    add_fact(facts, &weights->honours_held[is_thrown][suit->held >> PIPS]);
    add_fact(facts, &weights->honours_unseen[is_thrown][suit->unseen >> PIPS]);
    add_fact(facts, &weights->history[is_unplayed][is_called][!!(dog & KINGS)][!!(dog & ~KINGS)]);
}

static void describe_rank(const CardWeights *weights, const Suit *suit, bool is_trump, int rank,
                          Facts *facts) {
    int higher = length_class(count_bits(suit->unseen >> rank));
    int lower = length_class(count_bits(suit->unseen & (bit(rank) - 1)));
    int own_higher = capped(count_bits(suit->held >> (rank + 1)), OWN_HIGHER);
    int own_lower = capped(count_bits(suit->held & (bit(rank) - 1)), OWN_LOWER);
    add_fact(facts, &weights->among_unseen[is_trump][higher][lower]);
    add_fact(facts, &weights->among_held[is_trump][own_higher][own_lower]);
}

static int play_of(const Trick *trick, int suit) {
    if (trick->led == NO_SUIT)
        return LEADING;
    return suit == trick->led ? FOLLOWING : suit == TRUMPS ? TRUMPING : THROWING;
}

static void add_card(const CardWeights *weights, const Reading *reading, int suit, int card,
                     int kind, Options *options) {
    const Trick *trick = &reading->series->deal.trick;
    int play = play_of(trick, suit), led = play == LEADING ? suit : trick->led;
    bool wins = (play != THROWING) & (card != EXCUSE) & (card > trick->best);
    int is_ours = wins | has_bit(reading->friends, trick->winner);
    int best = wins ? card : trick->best, risk = risk_from(reading, reading->foes, led, best);
    int help = help_of(risk_from(reading, reading->friends, led, best));
    Facts *facts = &add_option(options, card, &weights->heads[play][suit >= TRUMPS])->facts;
    add_fact(facts, &weights->kind[play][kind][wins]);
    add_fact(facts, &weights->risk[risk][help][is_ours]);
    if (suit != NO_SUIT)
        describe_rank(weights, &reading->suits[suit], suit == TRUMPS, card - RANKS * suit, facts);
    if (suit < TRUMPS)
        describe_suit(weights, reading, suit, play == THROWING, facts);
}

static void add_suit(const CardWeights *weights, const Reading *reading, int suit, uint64_t cards,
                     Options *options) {
    const Trick *trick = &reading->series->deal.trick;
    uint64_t pips = cards & ~(JACKS | KNIGHTS | QUEENS | KINGS);
    if (pips)
        add_card(weights, reading, suit, lowest_bit(pips), LOW_PIP, options);
    if (without_lowest(pips) && play_of(trick, suit) != THROWING && highest_bit(pips) > trick->best)
        add_card(weights, reading, suit, highest_bit(pips), HIGH_PIP, options);
    FOR_EACH_BIT(card, cards ^ pips)
        add_card(weights, reading, suit, card, JACK + card % RANKS - PIPS, options);
}

static void add_trumps(const CardWeights *weights, const Reading *reading, uint64_t trumps,
                       Options *options) {
    if (trumps & PETIT_BIT)
        add_card(weights, reading, TRUMPS, PETIT, THE_PETIT, options);
    uint64_t left = trumps & ~PETIT_BIT;
    for (int kind = LOW_TRUMP; left; kind = MIDDLE_TRUMP) {
        int rank = lowest_bit(left);
        uint64_t above = reading->unseen.trumps >> rank << rank;
        left &= above ? ~(bit(lowest_bit(above)) - 1) : 0;
        kind += kind == MIDDLE_TRUMP && !left;
        add_card(weights, reading, TRUMPS, PETIT + rank, kind, options);
    }
}

VECTORISED void card_options(const CardWeights sides[2], const Series *series, Options *options) {
    Cards cards = legal_cards(series);
    if (size_of(cards) == 1) {
        int card = cards.plain ? lowest_bit(cards.plain) : PETIT + lowest_bit(cards.trumps);
        add_option(options, card, NULL);
        return;
    }
    Reading reading;
    read_table(series, &reading);
    const CardWeights *weights = &sides[reading.is_defender];
    options->scale = SCALE * points_a_unit(series);
    for (int suit = 0; suit < TRUMPS; suit++)
        if (cards.plain & plain_suit(suit))
            add_suit(weights, &reading, suit, cards.plain & plain_suit(suit), options);
    if (cards.trumps & ALL_TRUMPS)
        add_trumps(weights, &reading, cards.trumps & ALL_TRUMPS, options);
    if (cards.trumps & EXCUSE_BIT)
        add_card(weights, &reading, NO_SUIT, EXCUSE, THE_EXCUSE, options);
    if (options->count > 1)
        describe_table(&weights->table, &reading, &options->facts);
}
