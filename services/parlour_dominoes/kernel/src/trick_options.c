#include "trick_options.h"

enum { SUITS = DECK / HAND, QUEEN = 5, KING = 6 };

/* The cards with each ten moved up beside its ace, so that a higher bit is a stronger card. */
static Cards by_strength(Cards cards) {
    return (cards & 0x87878787u) | (cards & 0x70707070u) >> 1 | (cards & 0x08080808u) << 3;
}

/* One suit, with a bit for each card by its strength. */
typedef struct {
    unsigned held, unseen;
    int kind, length, out; /* as indices */
    int voids;             /* a bit for each seat on the left that has none */
} Suit;

static int count_below(unsigned cards, int strength) {
    return capped(count_bits(cards & (bit(strength) - 1)), COUNTS);
}

static int count_above(unsigned cards, int strength) {
    return capped(count_bits(cards >> (strength + 1)), COUNTS);
}

static int play_of(const Deal *deal, int card) {
    if (!deal->trick)
        return LEADING;
    if (!(deal->led & only(card)))
        return DISCARDING;
    return STRENGTH[card % HAND] > deal->best ? WINNING : DUCKING;
}

static int whereabouts(const Suit *suit, int honour, int strength) {
    if (has_bit(suit->held, honour))
        return honour == strength ? THIS_CARD : IN_HAND;
    return !has_bit(suit->unseen, honour) ? GONE : honour > strength ? OUT_ABOVE : OUT_BELOW;
}

static Suit read_suit(const Series *series, int number) {
    const Deal *deal = &series->deal;
    Cards hand = deal->hands[series->state.actor];
    Suit suit = {by_strength(hand) >> HAND * number & 0xff,
                 by_strength(~(hand | deal->table)) >> HAND * number & 0xff,
                 capped(number - 1, KINDS)};
    suit.length = capped(count_bits(suit.held) - 1, COUNTS);
    suit.out = capped(count_bits(suit.unseen), OUTS);
    for (int place = 1; place < PLAYERS; place++)
        suit.voids |= has_bit(deal->lacks[(series->state.actor + place) % PLAYERS], HAND * number)
                      << (place - 1);
    suit.voids = suit.unseen ? suit.voids : VOIDS - 1;
    return suit;
}

static void describe_honour(const Row rows[WHEREABOUTS][GUARDS], const Suit *suit, int rank,
                            Facts *facts) {
    int honour = STRENGTH[rank], top = suit->held ? highest_bit(suit->held) : -1;
    int guards = capped(count_below(suit->held, honour), GUARDS);
    add_fact(facts, &rows[whereabouts(suit, honour, top)][guards]);
}

/* How well a suit can duck, and how well it can win. */
static void describe_suit(const TrickWeights *weights, const Suit *suit, Facts *facts) {
    add_fact(facts, &weights->unseen[suit->kind][suit->out][!suit->held]);
    if (suit->held) {
        int exposure = count_below(suit->unseen, lowest_bit(suit->held));
        add_fact(facts, &weights->lowest[suit->length][suit->out][exposure]);
        add_fact(facts, &weights->highest[suit->kind][suit->length]
                                         [count_above(suit->unseen, highest_bit(suit->held))]);
    }
    describe_honour(weights->honours[suit->kind], suit, QUEEN, facts);
}

static void describe_card(const TrickWeights *weights, const Series *series, const Suit *suit,
                          int card, int play, Facts *facts) {
    const Deal *deal = &series->deal;
    int strength = STRENGTH[card % HAND], place = deal->cards_played % PLAYERS;
    int points = trick_points(&TRICK_CONTRACTS[deal->contract], deal->trick | only(card),
                              deal->cards_played / PLAYERS + 1);
    unsigned rest = suit->held ^ 1u << strength;
    int king = suit->kind == KINDS - 1 ? whereabouts(suit, STRENGTH[KING], strength) : WHEREABOUTS;
    add_fact(facts, &weights->card[play][suit->kind][card % HAND]);
    add_fact(facts, &weights->among_unseen[play][count_above(suit->unseen, strength)]
                                          [count_below(suit->unseen, strength)]);
    add_fact(facts, &weights->among_held[count_above(rest, strength)][count_below(rest, strength)]
                                        [play == DISCARDING]);
    add_fact(facts, &weights->suit[suit->out][suit->length][play == LEADING]);
    if (rest)
        add_fact(facts, &weights->rest[count_below(suit->unseen, lowest_bit(rest))]
                                      [count_above(suit->unseen, highest_bit(rest))]);
    add_fact(facts, &weights->stake[capped(points / 5 + 3, STAKES)][place]);
    add_fact(facts, &weights->voids[place][suit->voids]);
    add_fact(facts, &weights->queen[whereabouts(suit, STRENGTH[QUEEN], strength)][play]);
    add_fact(facts, &weights->king[king][play]);
}

VECTORISED void trick_options(const TrickWeights *weights, const Series *series, Options *options) {
    const Deal *deal = &series->deal;
    uint64_t cards = legal_trick_cards(deal, series->state.actor);
    if (!without_lowest(cards)) {
        add_option(options, lowest_bit(cards), NULL);
        return;
    }
    Suit suits[SUITS];
    for (int number = 0; number < SUITS; number++) {
        suits[number] = read_suit(series, number);
        describe_suit(weights, &suits[number], &options->facts);
    }
    describe_honour(weights->honours[KINDS], &suits[SUITS - 1], KING, &options->facts);
    add_fact(&options->facts,
             &weights->stage[deal->cards_played / PLAYERS][deal->cards_played % PLAYERS]);
    FOR_EACH_BIT(card, cards) {
        int play = play_of(deal, card);
        Option *option = add_option(options, card, &weights->heads[play]);
        describe_card(weights, series, &suits[card / HAND], card, play, &option->facts);
    }
}
