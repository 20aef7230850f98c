/* Evaluates a batch: with AVX2 as far as it goes, and the rest one hand at a time. */
#include "evaluate.h"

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
