/* Ranks a position of king and rook against king, and goes back. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "enumera.h"

static void check(EnumeraStatus status) {
    if (status != ENUMERA_STATUS_OK) {
        fprintf(stderr, "%s\n", enumera_error());
        exit(1);
    }
}

int main(void) {
    EnumeraModel *model;
    EnumeraSpace *space;
    check(enumera_model_load("endgame", &model));
    check(enumera_model_up_to(model, "all"));
    check(enumera_open(model, &space));
    enumera_model_free(model);

    /* White king, black king, then queens, rooks, bishops and knights likewise, then the turn. */
    uint64_t boards[11] = {1ull << 4, 1ull << 60, 0, 0, 1ull << 0}, count, index, again;
    check(enumera_count(space, &count));
    check(enumera_rank_bitboards(space, boards, &index));
    check(enumera_unrank_bitboards(space, index, boards));
    check(enumera_find_bitboards(space, boards, &again));
    printf("%" PRIu64 " of %" PRIu64 "\n", again, count);

    enumera_close(space);
    return again != index;
}
