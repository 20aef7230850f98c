#include "domino_options.h"

/* What the actor knows before it looks at any one card. */
typedef struct {
    Cards hand, free; /* `free` can be played with no help from the others */
    int free_count, blocked_count;
    int race; /* how many more cards the nearest rival holds, from -3 */
} Reading;

static Reading read_table(const Series *series) {
    const Deal *deal = &series->deal;
    Cards hand = deal->hands[series->state.actor], free = hand & fitting_cards(deal);
    for (Cards before = 0; free != before;) {
        before = free;
        free |= hand & neighbours(free);
    }
    int fewest = HAND;
    FOR_EACH_BIT(seat, (bit(PLAYERS) - 1) & ~(deal->out | bit(series->state.actor))) {
        int size = count_bits(deal->hands[seat]);
        fewest = size < fewest ? size : fewest;
    }
    return (Reading){hand, free, capped(count_bits(free) - 1, FREE),
                     capped(count_bits(hand & ~free), BLOCKED),
                     capped(fewest - count_bits(hand) + RACES / 2, RACES)};
}

static Cards cards_beyond(int card, int way) {
    return suit_of(card) & (way == UP ? ~(only(card) - 1) << 1 : only(card) - 1);
}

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

static int ace_case(const Series *series, const Reading *reading, int card, Cards beyond) {
    Cards ace = (beyond | only(card)) & ACES & ~series->deal.spinners;
    if (!series->ace_run || !ace)
        return NO_ACE;
    if (ace & reading->hand)
        return ace == only(card) ? THIS_ACE : ace & reading->free ? OWN_ACE_FREE : OWN_ACE_BLOCKED;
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

static void weigh_spinner(const DominoWeights *weights, Cards hand, Option *option) {
    FOR_EACH_BIT(spinner, SEVENS << option->action % HAND)
        for (int way = 0; way < WAYS; way++) {
            int line = line_of(hand, spinner, way);
            add_term(option, &weights->spinner[has_bit(hand, spinner)][way][line]);
            if (spinner == option->action)
                add_term(option, &weights->line[0][way][line]);
        }
}

static void weigh_card(const DominoWeights *weights, const Series *series, const Reading *reading,
                       Option *option) {
    const Deal *deal = &series->deal;
    int card = option->action, from_spinner = card % HAND - lowest_bit(deal->spinners);
    Cards hand = reading->hand, beyond = 0, waiting = 0;
    for (int way = from_spinner > 0; way <= (from_spinner >= 0); way++) {
        add_term(option, &weights->line[1 + !!from_spinner][way][line_of(hand, card, way)]);
        beyond |= cards_beyond(card, way);
        waiting |= awaited_cards(hand, card, way);
    }
    int awaited = capped(count_bits(waiting), AWAITED);
    int released = capped(count_bits(beyond & ~hand & ~waiting), RELEASED);
    int holders = possible_holders(series, neighbours(only(card)) & beyond & ~hand);
    int ace = ace_case(series, reading, card, beyond), is_second = deal->out != 0;
    int free = reading->free_count, blocked = reading->blocked_count, race = reading->race;
    add_term(option, &weights->by_size[awaited][released][count_bits(hand) - 1][is_second]);
    add_term(option, &weights->by_race[awaited][released][race][!blocked]);
    add_term(option, &weights->by_hand[awaited][released][free][blocked]);
    add_term(option, &weights->by_holder[awaited][released][holders]);
    add_term(option, &weights->ace_by_hand[ace][deal->in_run][free][blocked]);
    add_term(option, &weights->ace_by_race[ace][deal->in_run][race][!blocked][is_second]);
}

void domino_options(const DominoWeights *weights, const Series *series, Options *options) {
    const Deal *deal = &series->deal;
    FOR_EACH_BIT(action, legal_dominoes(deal, series->state.actor))
        add_option(options, action);
    if (options->count == 1)
        return;
    Reading reading = read_table(series);
    for (Option *option = options->list; option < options->list + options->count; option++) {
        if (option->action == PASS)
            add_term(option,
                     &weights->pass[reading.free_count][reading.blocked_count][reading.race]);
        else if (deal->spinners)
            weigh_card(weights, series, &reading, option);
        else
            weigh_spinner(weights, reading.hand, option);
    }
}
