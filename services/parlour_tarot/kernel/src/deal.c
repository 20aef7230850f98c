#include "deal.h"

#include "scoring.h"
#include "tricks.h"

static const int HANDFUL_SIZES[MOST_PLAYERS + 1][HANDFUL_KINDS] = {
    [3] = {13, 15, 18}, [4] = {10, 13, 15}, [5] = {8, 10, 13}};
static const Pick NO_PICK = {.handful_kind = NO_HANDFUL_KIND};

static void end_deal(Series *series, bool dealt_again) {
    series->finished += !dealt_again;
    series->redeals = dealt_again ? series->redeals + 1 : 0;
    series->state.actor = series->finished == series->deals ? OVER : CHANCE;
}

/* Returns the new actor. */
static int pass_turn(State *state) {
    return state->actor = state->actor + 1 == state->players ? 0 : state->actor + 1;
}

static Pick discards(Cards hand, int size) {
    Cards free = {hand.plain & FREELY_DISCARDED, 0}, trumps = {0, hand.trumps & ~OUDLERS};
    int missing = size - size_of(free);
    if (missing <= 0)
        return (Pick){.among = free, .count = size, .handful_kind = NO_HANDFUL_KIND};
    return (Pick){
        .fixed = free, .among = trumps, .count = missing, .handful_kind = NO_HANDFUL_KIND};
}

/* Its count is 0 if the actor has too few trumps. The Excuse may only stand for the last one. */
static Pick handfuls(const Series *series, int kind) {
    int seat = series->state.actor;
    uint64_t held = series->deal.seats[seat].hand.trumps;
    uint64_t discarded = seat == series->deal.taker ? series->deal.discard.trumps : 0;
    Pick pick = {.fixed = {0, discarded}, .handful_kind = kind};
    pick.among.trumps = held & ALL_TRUMPS;
    int needed = HANDFUL_SIZES[series->state.players][kind] - count_bits(pick.fixed.trumps);
    if (needed <= count_bits(pick.among.trumps)) {
        pick.count = needed;
    } else if (needed == count_bits(held)) {
        pick.fixed.trumps |= EXCUSE_BIT;
        pick.count = needed - 1;
    }
    return pick;
}

void restart_pick(Series *series) {
    Deal *deal = &series->deal;
    Cards hand = deal->seats[series->state.actor].hand;
    deal->pick = deal->step == DISCARDING ? discards(hand, series->dog_size) : NO_PICK;
}

static void turn_to_tricks(Series *series) {
    series->deal.step = SHOWING;
    series->state.actor = series->deal.trick.leader;
}

static void turn_to_dog(Series *series) {
    Deal *deal = &series->deal;
    if (deal->contract > GARDE) {
        turn_to_tricks(series);
        return;
    }
    deal->dog_shown = true;
    deal->step = DISCARDING;
    deal->seats[deal->taker].hand = join(deal->seats[deal->taker].hand, deal->dog);
    restart_pick(series);
}

static void bid(Series *series, int contract) {
    Deal *deal = &series->deal;
    deal->seats[series->state.actor].bid = contract;
    if (contract != PASS) {
        deal->taker = series->state.actor;
        deal->contract = contract;
    }
    if (pass_turn(&series->state) != deal->first)
        return;
    deal->step = DECLARING;
    if (deal->taker == NOBODY)
        end_deal(series, series->redeal && series->redeals < MAX_REDEALS);
}

static void call(Series *series, int call) {
    series->deal.call = call;
    series->deal.called = called_card(call);
    turn_to_dog(series);
}

static void declare(Series *series, bool slam) {
    Deal *deal = &series->deal;
    if (slam)
        deal->trick = led_by(deal->slam = series->state.actor);
    if (pass_turn(&series->state) != deal->first)
        return;
    deal->step = CALLING;
    series->state.actor = deal->taker;
    if (!series->with_call)
        turn_to_dog(series);
    else if (series->preset_call != NO_CARD)
        call(series, series->preset_call);
}

/* Returns whether the card completes the discard or the handful. */
static bool choose(Series *series, int card) {
    Deal *deal = &series->deal;
    Pick *pick = &deal->pick;
    pick->chosen = join(pick->chosen, only(card));
    if (--pick->count)
        return false;
    Seat *player = &deal->seats[series->state.actor];
    Cards cards = join(pick->fixed, pick->chosen);
    if (deal->step == DISCARDING) {
        player->hand = without(player->hand, deal->discard = cards);
        turn_to_tricks(series);
    } else {
        player->handful = cards.trumps;
        deal->handful_bonus += HANDFUL_BONUSES[pick->handful_kind];
        deal->step = PLAYING;
    }
    *pick = NO_PICK;
    return true;
}

static void finish_trick(Series *series) {
    Deal *deal = &series->deal;
    Trick *trick = &deal->trick;
    bool is_last = ++deal->tricks == series->hand_size;
    if (is_last && trick->is_excuse_led) {
        /* Led by a side that has won every other trick, the Excuse wins this one. */
        unsigned attack = attackers(series);
        if (!(deal->winners & (has_bit(attack, trick->leader) ? ~attack : attack)))
            trick->winner = trick->leader;
    }
    deal->winners |= 1u << trick->winner;
    deal->seats[trick->winner].half_points += half_points(trick->cards, trick->count);
    deal->seats[trick->winner].won_trumps |= trick->cards.trumps;
    if (is_last) {
        score_deal(series);
        end_deal(series, false);
        return;
    }
    deal->earlier_trumps = trick->cards.trumps;
    *trick = led_by(series->state.actor = trick->winner);
}

static void play(Series *series, int card) {
    Deal *deal = &series->deal;
    Seat *player = &deal->seats[series->state.actor];
    player->hand = without(player->hand, only(card));
    player->played = join(player->played, only(card));
    deal->order[deal->cards_played++] = (uint8_t)card;
    add_to_trick(&deal->trick, player, series->state.actor, card);
    if (deal->trick.count == series->state.players) {
        finish_trick(series);
        return;
    }
    pass_turn(&series->state);
    if (!deal->tricks)
        deal->step = SHOWING;
}

Deal new_deal(int first) {
    return (Deal){.first = first,
                  .taker = NOBODY,
                  .slam = NOBODY,
                  .called = NO_CARD,
                  .call = NO_CARD,
                  .pick = NO_PICK,
                  .trick = led_by(first)};
}

Seat new_seat(Cards hand) { return (Seat){.hand = hand, .bid = NO_BID, .ceiling = TRUMP_RANKS}; }

void begin_deal(Series *series, const uint8_t *deck) {
    int players = series->state.players, first = series->shuffles++ % players;
    Deal *deal = &series->deal;
    *deal = new_deal(first);
    for (int seat = 0; seat < players; seat++) {
        Cards hand = NO_CARDS;
        for (int count = 0; count < series->hand_size; count++)
            hand = join(hand, only(*deck++));
        if (is_petit_sec(hand))
            return;
        deal->seats[seat] = new_seat(hand);
    }
    for (int count = 0; count < series->dog_size; count++)
        deal->dog = join(deal->dog, only(*deck++));
    series->state.actor = first;
    while (series->preset_taker != NOBODY && deal->step == BIDDING)
        bid(series, series->state.actor == series->preset_taker ? GARDE : PASS);
}

Cards legal_cards(const Series *series) {
    const Deal *deal = &series->deal;
    Cards hand = deal->seats[series->state.actor].hand;
    if (!deal->cards_played && deal->called != NO_CARD && !series->lead_called_suit)
        hand.plain &= ~plain_suit(suit_of(deal->called)) | bit(deal->called);
    return playable(&deal->trick, hand);
}

static Action *list_cards(Action *list, Cards cards) {
    return list_actions(list_actions(list, cards.plain, 0), cards.trumps, PETIT);
}

static Action *list_legal(const Series *series, Action *list) {
    const Deal *deal = &series->deal;
    Cards hand = deal->seats[series->state.actor].hand;
    if (deal->step == PLAYING)
        return list_cards(list, legal_cards(series));
    if (deal->pick.count)
        return list_cards(list, without(deal->pick.among, deal->pick.chosen));
    if (deal->step == BIDDING)
        return list_actions(list, bit(PASS) | (bit(BIDS) - bit(deal->contract + 1)), FIRST_BID);
    if (deal->step == DECLARING)
        return list_actions(list, deal->slam == NOBODY ? 3 : 1, NO_SLAM);
    if (deal->step == CALLING) {
        for (int each = 0; each < CALLS && !(needed_to_call(each) & ~hand.plain); each++)
            *list++ = (Action)(FIRST_CALL + each);
        return list;
    }
    *list++ = NO_HANDFUL;
    for (int kind = 0; kind < HANDFUL_KINDS && handfuls(series, kind).count; kind++)
        *list++ = (Action)(FIRST_HANDFUL + kind);
    return list;
}

int legal(const State *state, Action *list) {
    return (int)(list_legal((const Series *)state, list) - list);
}

bool step(State *state, int action) {
    Series *series = (Series *)state;
    Deal *deal = &series->deal;
    if (deal->step == PLAYING)
        play(series, action);
    else if (action < DECK)
        return choose(series, action);
    else if (deal->step == BIDDING)
        bid(series, action - FIRST_BID);
    else if (deal->step == DECLARING)
        declare(series, action == SLAM);
    else if (deal->step == CALLING)
        call(series, action - FIRST_CALL);
    else if (action == NO_HANDFUL)
        deal->step = PLAYING;
    else
        deal->pick = handfuls(series, action - FIRST_HANDFUL);
    return action < FIRST_HANDFUL;
}
