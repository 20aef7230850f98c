#include "domino_options.h"

/* The cards in hand that can be played with no help from the others. */
static Cards free_cards(const Deal *deal, Cards hand) {
    Cards free = hand & fitting_cards(deal);
    for (Cards before = 0; free != before;) {
        before = free;
        free |= hand & neighbours(free);
    }
    return free;
}

static Cards cards_beyond(int card, int way) {
    return suit_of(card) & (way == UP ? ~(only(card) - 1) << 1 : only(card) - 1);
}

/* The cards beyond this one, under a bit that tells how many they are. */
static int line_of(Cards hand, int card, int way) {
    int rank = card % HAND;
    Cards held = (hand & cards_beyond(card, way)) >> (card - rank);
    return way == UP ? 0x80 >> rank | held >> (rank + 1) : 1u << rank | held;
}

/* The others' cards that stand between this one and the furthest in hand. */
static Cards awaited_cards(Cards hand, int card, int way) {
    Cards beyond = cards_beyond(card, way), own = beyond & hand;
    if (!own)
        return 0;
    return beyond & ~hand & ~cards_beyond(way == UP ? highest_bit(own) : lowest_bit(own), way);
}

static int ace_case(const Series *series, Cards hand, Cards free, int card, Cards beyond) {
    Cards ace = (beyond | only(card)) & ACES & ~series->deal.spinners;
    if (!series->ace_run || !ace)
        return NO_ACE;
    if (ace & hand)
        return ace == only(card) ? THIS_ACE : ace & free ? OWN_ACE_FREE : OWN_ACE_BLOCKED;
    return ace >> 1 == only(card) ? OTHERS_ACE_NEXT : OTHERS_ACE;
}

/* A bit for each seat on the left that may hold one of the cards. */
static int possible_holders(const Series *series, Cards cards) {
    int holders = 0;
    for (int place = 1; place < PLAYERS; place++) {
        int seat = (series->state.actor + place) % PLAYERS;
        holders |= (cards & ~series->deal.lacks[seat] && !has_bit(series->deal.out, seat))
                   << (place - 1);
    }
    return holders;
}

/* What is left of a suit, and who may hold the cards that the actor's own wait for. */
static void describe_suit(const DominoWeights *weights, const Series *series, int spinner,
                          Facts *facts) {
    const Deal *deal = &series->deal;
    Cards hand = deal->hands[series->state.actor];
    Cards laid = (deal->table & suit_of(spinner)) | only(spinner);
    bool is_closed = !has_bit(deal->table | hand, spinner);
    for (int way = 0; way < WAYS; way++) {
        int end = way == UP ? highest_bit(laid) : lowest_bit(laid);
        Cards awaited = awaited_cards(hand, end, way);
        add_fact(facts, &weights->lines[way][line_of(hand, end, way)]);
        if (is_closed && hand & cards_beyond(end, way))
            awaited |= only(spinner);
        if (awaited) {
            int next = way == UP ? lowest_bit(awaited) : highest_bit(awaited);
            add_fact(facts, &weights->waits[possible_holders(series, only(next))]
                                           [capped(count_bits(awaited) - 1, AWAITED)]);
        }
    }
}

static void describe_table(const DominoWeights *weights, const Series *series, Cards free,
                           Facts *facts) {
    const Deal *deal = &series->deal;
    Cards hand = deal->hands[series->state.actor];
    Cards fitting = fitting_cards(deal) & ~(deal->table | hand);
    FOR_EACH_BIT(spinner, deal->spinners)
        describe_suit(weights, series, spinner, facts);
    for (int place = 0; place < PLAYERS; place++) {
        int seat = (series->state.actor + place) % PLAYERS, size = count_bits(deal->hands[seat]);
        add_fact(facts, &weights->sizes[place][size]);
        int playable = capped(count_bits(fitting & ~deal->lacks[seat]), FEW);
        if (place && size)
            add_fact(facts, &weights->rivals[place][capped(size - 1, FEW)][playable]);
    }
    add_fact(facts, &weights->hand[capped(count_bits(free) - 1, FREE)]
                                  [capped(count_bits(hand & ~free), BLOCKED)]);
    add_fact(facts, &weights->run[series->ace_run][deal->in_run]);
}

static void describe_opening(const DominoWeights *weights, const Series *series, int card,
                             Facts *facts) {
    Cards hand = series->deal.hands[series->state.actor];
    add_fact(facts, &weights->run[series->ace_run][0]);
    FOR_EACH_BIT(spinner, SEVENS << card % HAND) {
        for (int way = 0; way < WAYS; way++) {
            int line = line_of(hand, spinner, way);
            add_fact(facts, has_bit(hand, spinner) ? &weights->spinner_lines[way][line]
                                                   : &weights->lines[way][line]);
            if (spinner == card)
                add_fact(facts, &weights->line[way][line]);
        }
        if (has_bit(hand, spinner))
            add_fact(facts, &weights->spinner[card % HAND]);
    }
}

static void describe_card(const DominoWeights *weights, const Series *series, Cards free, int card,
                          Facts *facts) {
    const Deal *deal = &series->deal;
    int from_spinner = card % HAND - lowest_bit(deal->spinners);
    Cards hand = deal->hands[series->state.actor], beyond = 0, waiting = 0;
    for (int way = from_spinner > 0; way <= (from_spinner >= 0); way++) {
        add_fact(facts, &weights->line[way][line_of(hand, card, way)]);
        beyond |= cards_beyond(card, way);
        waiting |= awaited_cards(hand, card, way);
    }
    int awaited = capped(count_bits(waiting), AWAITED);
    int released = capped(count_bits(beyond & ~hand & ~waiting), RELEASED);
    int holders = possible_holders(series, neighbours(only(card)) & beyond & ~hand);
    add_fact(facts, &weights->opens[awaited][released][!from_spinner]);
    add_fact(facts, &weights->holders[holders][!awaited]);
    add_fact(facts, &weights->ace[ace_case(series, hand, free, card, beyond)][deal->in_run]);
}

VECTORISED void domino_options(const DominoWeights *weights, const Series *series,
                               Options *options) {
    const Deal *deal = &series->deal;
    FOR_EACH_BIT(action, legal_dominoes(deal, series->state.actor))
        add_option(options, action, deal->spinners ? &weights->continuing : &weights->opening);
    if (options->count == 1)
        return;
    Cards free = free_cards(deal, deal->hands[series->state.actor]);
    if (deal->spinners)
        describe_table(weights, series, free, &options->facts);
    for (Option *option = options->list; option < options->list + options->count; option++) {
        if (option->action == PASS)
            add_fact(&option->facts, &weights->pass);
        else if (deal->spinners)
            describe_card(weights, series, free, option->action, &option->facts);
        else
            describe_opening(weights, series, option->action, &option->facts);
    }
}
