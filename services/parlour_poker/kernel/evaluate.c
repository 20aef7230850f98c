/* The portable path. */
#include "evaluate.h"

Tables tables;

void adopt_tables(const uint16_t *parts[TABLE_COUNT]) {
    const uint16_t *rows = parts[0], *columns = parts[1];
    for (int card = 0; card < DECK; card++) {
        int rank = card / SUITS, suit = card % SUITS;
        uint64_t key = (uint64_t)rows[rank] << 16 | columns[rank];
        tables.card[card].key = key | UINT64_C(1) << (32 + 4 * suit);
        tables.card[card].cards = UINT64_C(1) << (16 * suit + rank);
    }
    for (int byte = DECK; byte < 256; byte++)
        tables.card[byte] = (Hand){0, NO_CARD};
    tables.flushes = parts[2];
    for (int i = 0; i < 3; i++)
        tables.by_size[5 + i] = (RankTable){parts[3 + 2 * i], parts[4 + 2 * i]};
}

INLINE ptrdiff_t evaluate_from(ptrdiff_t row, Batch batch, uint16_t *values, int size) {
    for (; row < batch.rows; row++) {
        values[row] = checked_value(batch.cards + row * batch.row_step, batch.card_step, size);
        if (!values[row])
            break;
    }
    return row;
}

ptrdiff_t evaluate_batch(Batch batch, uint16_t *values, bool with_avx2) {
    bool is_contiguous = batch.card_step == 1 && batch.row_step == batch.size;
    ptrdiff_t done = with_avx2 && is_contiguous ? evaluate_with_avx2(batch, values) : 0;
    /* With a constant size the compiler unrolls the loop over the cards. */
    switch (batch.size) {
    case 5: return evaluate_from(done, batch, values, 5);
    case 6: return evaluate_from(done, batch, values, 6);
    default: return evaluate_from(done, batch, values, 7);
    }
}
