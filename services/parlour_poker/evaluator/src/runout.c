/* Every board for known hands. Boards with the same ranks are judged once, as if suits did not
   count, and then the boards on which someone has a flush are moved to their true outcome. */
#include <string.h>

#include "equity.h"

/* Some ranks, and in how many ways the deck can give them. */
typedef struct {
    uint32_t key;
    uint16_t ways, ranks;
} Draw;

typedef struct {
    Draw all[1 + 13 + 91 + 455 + 1820 + 6188];
    int count[BOARD + 1];
} Draws;

static const int FIRST_OF_SIZE[BOARD + 1] = {0, 1, 14, 105, 560, 2380};
static const uint16_t CHOOSE[SUITS + 1][SUITS + 1] = {
    {1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}, {1, 4, 6, 4, 1}};

/* The draws of up to `most` of the `cards`, by size. */
static void list_draws(uint64_t cards, int most, Draws *draws) {
    memset(draws->count, 0, sizeof draws->count);
    draws->all[draws->count[0]++] = (Draw){0, 1, 0};
    for (int rank = 0; rank < RANKS && most; rank++) {
        int left = 0;
        for (int suit = 0; suit < SUITS; suit++)
            left += cards >> (16 * suit + rank) & 1;
        for (int size = most; size > 0; size--)
            for (int copies = 1; copies <= left && copies <= size; copies++) {
                const Draw *shorter = draws->all + FIRST_OF_SIZE[size - copies];
                Draw *longer = draws->all + FIRST_OF_SIZE[size] + draws->count[size];
                uint32_t key = copies * (uint32_t)tables.card[SUITS * rank].key;
                int count = draws->count[size - copies];
                for (int i = 0; i < count; i++)
                    longer[i] = (Draw){shorter[i].key + key, shorter[i].ways * CHOOSE[left][copies],
                                       shorter[i].ranks | 1 << rank};
                draws->count[size] += count;
            }
    }
}

/* For two players the indices are constant, which keeps the counts in registers. */
INLINE void credit(int boards[], const unsigned values[], int players, int ways) {
    if (players == 2) {
        int first = values[0] < values[1] ? ways : 0, second = values[1] < values[0] ? ways : 0;
        boards[1] += first;
        boards[2] += second;
        boards[3] += ways - first - second;
    } else {
        boards[winners(values, players)] += ways;
    }
}

INLINE void count_by_ranks(const Hand hands[], int players, const Draws *draws, int size,
                           int boards[]) {
    const RankTable table = tables.by_size[7];
    const Draw *draw = draws->all + FIRST_OF_SIZE[size], *end = draw + draws->count[size];
    for (; draw < end; draw++) {
        unsigned values[MAX_PLAYERS];
        for (int p = 0; p < players; p++)
            values[p] = rank_value(table, (uint32_t)hands[p].key + draw->key);
        credit(boards, values, players, draw->ways);
    }
}

/* For the boards made of `suited`, all in `suit`, and `size` cards of the other suits. */
INLINE void correct(const Hand hands[], int players, int suit, Draw suited, const Draws *others,
                    int size, int boards[]) {
    const RankTable table = tables.by_size[7];
    unsigned flushes[MAX_PLAYERS];
    uint32_t keys[MAX_PLAYERS];
    for (int p = 0; p < players; p++) {
        unsigned flush = tables.flushes[in_suit(hands[p].cards, suit) | suited.ranks];
        flushes[p] = flush ? flush : WORST;
        keys[p] = (uint32_t)hands[p].key + suited.key;
    }
    const Draw *draw = others->all + FIRST_OF_SIZE[size], *end = draw + others->count[size];
    for (; draw < end; draw++) {
        unsigned assumed[MAX_PLAYERS], actual[MAX_PLAYERS];
        for (int p = 0; p < players; p++) {
            assumed[p] = rank_value(table, keys[p] + draw->key);
            actual[p] = flushes[p] < assumed[p] ? flushes[p] : assumed[p];
        }
        credit(boards, assumed, players, -draw->ways);
        credit(boards, actual, players, draw->ways);
    }
}

INLINE void count_boards(const Spot *spot, const Hand holes[], int players, int boards[]) {
    Hand hands[MAX_PLAYERS];
    uint64_t deck = ~spot->taken;
    for (int p = 0; p < players; p++) {
        hands[p] = add(spot->board, holes[p]);
        deck &= ~holes[p].cards;
    }
    Draws draws, others;
    list_draws(deck, spot->to_come, &draws);
    count_by_ranks(hands, players, &draws, spot->to_come, boards);
    /* A flush needs three of its suit on the board, so no board is corrected twice. */
    for (int suit = 0; suit < SUITS; suit++) {
        int needed = 5;
        for (int p = 0; p < players; p++) {
            int lacking = 5 - count_bits(in_suit(hands[p].cards, suit));
            needed = lacking < 0 ? 0 : lacking < needed ? lacking : needed;
        }
        if (needed > spot->to_come)
            continue;
        uint64_t of_suit = (uint64_t)SUIT_MASK << 16 * suit;
        list_draws(deck & of_suit, spot->to_come, &draws);
        list_draws(deck & ~of_suit, spot->to_come - needed, &others);
        for (int size = needed; size <= spot->to_come; size++)
            for (int i = 0; i < draws.count[size]; i++)
                correct(hands, players, suit, draws.all[FIRST_OF_SIZE[size] + i], &others,
                        spot->to_come - size, boards);
    }
}

INLINE void add_boards(const Spot *spot, const Hand holes[], int players, int boards[],
                       double weight, double outcomes[]) {
    memset(boards, 0, sizeof *boards << players);
    count_boards(spot, holes, players, boards);
    for (int bits = 1; bits < 1 << players; bits++)
        outcomes[bits] += weight * boards[bits];
}

void run_out(const Spot *spot, const Hand holes[], double weight, double outcomes[]) {
    int heads_up[4], boards[1 << MAX_PLAYERS];
    if (spot->players == 2)
        add_boards(spot, holes, 2, heads_up, weight, outcomes);
    else if (spot->players == 3)
        add_boards(spot, holes, 3, boards, weight, outcomes);
    else if (spot->players > 3)
        add_boards(spot, holes, spot->players, boards, weight, outcomes);
}
