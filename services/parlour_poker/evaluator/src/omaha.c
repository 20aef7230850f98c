/* Omaha's tables, its flushes and its batches. */
#include "omaha.h"

OmahaTables omaha_tables;

unsigned best_with_three(uint32_t two, const uint8_t board[], int shown) {
    unsigned best = WORST;
    for (int i = 2; i < shown; i++)
        for (int j = 1; j < i; j++)
            for (int k = 0; k < j; k++) {
                uint64_t three =
                    tables.card[board[i]].key + tables.card[board[j]].key + tables.card[board[k]].key;
                best = better(best, rank_value(tables.by_size[5], two + (uint32_t)three));
            }
    return best;
}

/* Each loop takes its lowest rank, and leaves the higher ones to the next. */
unsigned best_flush(unsigned hole, unsigned board) {
    unsigned best = WORST;
    for (unsigned a = hole; a; a &= a - 1)
        for (unsigned b = a & (a - 1); b; b &= b - 1)
            for (unsigned c = board; c; c &= c - 1)
                for (unsigned d = c & (c - 1); d; d &= d - 1)
                    for (unsigned e = d & (d - 1); e; e &= e - 1) {
                        unsigned five = (a & -a) | (b & -b) | (c & -c) | (d & -d) | (e & -e);
                        best = better(best, tables.flushes[five]);
                    }
    return best;
}

static void fill_row(const uint8_t board[RIVER], const int copies[RANKS]) {
    unsigned row = rank_value(tables.by_size[5], (uint32_t)sum_of(board, RIVER).key);
    for (int high = 0; high < RANKS; high++)
        for (int low = 0; low <= high; low++) {
            const uint8_t two[] = {SUITS * high, SUITS * low};
            if (copies[high] + (high == low) < SUITS && copies[low] < SUITS)
                omaha_tables.best[row][omaha_tables.place[two[0]][two[1]]] =
                    best_with_three((uint32_t)sum_of(two, 2).key, board, RIVER);
        }
}

static void fill_rows(uint8_t board[RIVER], int shown, int lowest, int copies[RANKS]) {
    if (shown == RIVER) {
        fill_row(board, copies);
        return;
    }
    for (int rank = lowest; rank < RANKS; rank++) {
        board[shown] = SUITS * rank;
        if (copies[rank]++ < SUITS)
            fill_rows(board, shown + 1, rank, copies);
        copies[rank]--;
    }
}

void fill_omaha_tables(void) {
    for (int one = 0; one < DECK; one++)
        for (int other = 0; other <= one; other++) {
            int high = one / SUITS, place = high * (high + 1) / 2 + other / SUITS;
            omaha_tables.place[one][other] = omaha_tables.place[other][one] = place;
        }
    fill_rows((uint8_t[RIVER]){0}, 0, 0, (int[RANKS]){0});
}

INLINE void copy_row(Batch batch, ptrdiff_t row, int size, uint8_t cards[]) {
    for (int i = 0; i < size; i++)
        cards[i] = batch.cards[row * batch.row_step + i * batch.card_step];
}

INLINE ptrdiff_t evaluate_rows(Batch holes, int held, Batch boards, int shown, uint16_t *values) {
    ptrdiff_t row = 0;
    for (; row < holes.rows; row++) {
        uint8_t hole[MOST_HOLE], board[RIVER];
        copy_row(holes, row, held, hole);
        copy_row(boards, row, shown, board);
        if (!(values[row] = checked_omaha(hole, held, board, shown)))
            break;
    }
    return row;
}

ptrdiff_t evaluate_omaha_batch(Batch holes, Batch boards, uint16_t *values) {
    /* With constant sizes the compiler unrolls the loops over the cards. */
    if (boards.size == RIVER)
        return holes.size == LEAST_HOLE ? evaluate_rows(holes, LEAST_HOLE, boards, RIVER, values)
                                        : evaluate_rows(holes, MOST_HOLE, boards, RIVER, values);
    return evaluate_rows(holes, holes.size == LEAST_HOLE ? LEAST_HOLE : MOST_HOLE, boards,
                         boards.size == FLOP ? FLOP : FLOP + 1, values);
}
