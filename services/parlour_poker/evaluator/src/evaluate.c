/* Sets up the tables. */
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
