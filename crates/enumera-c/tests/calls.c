/* Every call, with good arguments and bad. */
#include <assert.h>
#include <string.h>

#include "enumera.h"

#define OK(call) assert((call) == ENUMERA_STATUS_OK)
#define FAILS(call, status, words) assert((call) == ENUMERA_STATUS_##status && strstr(enumera_error(), words))

static EnumeraSpace *opened(EnumeraModel *model) {
    EnumeraSpace *space;
    OK(enumera_open(model, &space));
    enumera_model_free(model);
    return space;
}

static void indices_and_batches(const EnumeraSpace *space) {
    static uint64_t all[765], found[765], words[765 * 2], listed[765 * 2];
    static int32_t rows[765 * 9];
    static EnumeraClass classes[765];
    size_t width, length;
    uint64_t count, index, positions = 0;
    OK(enumera_shape(space, &width, &length));
    OK(enumera_count(space, &count));
    assert(width == 9 && length == 2 && count == 765);
    for (index = 0; index < count; index++) all[index] = index;
#define FINDS_ALL(call) memset(found, 0, sizeof found); OK(call); assert(!memcmp(found, all, sizeof all))
    OK(enumera_unrank_batch(space, all, count, rows));
    OK(enumera_unrank_bitboards_batch(space, all, count, words));
    OK(enumera_list_bitboards(space, 0, count, listed));
    assert(!memcmp(listed, words, sizeof words));
    FINDS_ALL(enumera_rank_batch(space, rows, count, found));
    FINDS_ALL(enumera_find_batch(space, rows, count, found));
    FINDS_ALL(enumera_rank_bitboards_batch(space, words, count, found));
    FINDS_ALL(enumera_find_bitboards_batch(space, words, count, found));
    OK(enumera_classify_batch(space, rows, count, classes));
    for (index = 0; index < count; index++) positions += classes[index].size;
    assert(positions == 5478);

    OK(enumera_unrank(space, 100, rows));
    OK(enumera_rank(space, rows, &index));
    assert(index == 100);
    rows[9] = 7;
    OK(enumera_find(space, rows + 9, &index));
    assert(index == ENUMERA_NOT_FOUND);
    FAILS(enumera_rank_batch(space, rows, 2, found), POSITION, "item 1");
    words[0] = words[1] = 1;
    OK(enumera_classify_bitboards_batch(space, words, 2, classes));
    assert(classes[0].index == ENUMERA_NOT_FOUND && classes[1].index == 1);
    FAILS(enumera_unrank_bitboards(space, count, words), INDEX, "765");
    FAILS(enumera_find_batch(space, NULL, 1, found), MODEL, "`rows` is null");
    FAILS(enumera_find_batch(space, rows, SIZE_MAX, found), MODEL, "cannot have");
    OK(enumera_find_batch(space, NULL, 0, NULL));
}

int main(void) {
    EnumeraModel *model;
    EnumeraSpace *space;
    char text[200], index[40], warnings[2000];
    uint64_t count;

    OK(enumera_model_load("tic-tac-toe", &model));
    OK(enumera_model_up_to(model, "all"));
    space = opened(model);
    OK(enumera_save(space, "saved"));
    OK(enumera_fingerprint(space, text, sizeof text));
    enumera_close(space);
    OK(enumera_model_load("saved", &model));
    OK(enumera_model_expect(model, text));
    space = opened(model);
    indices_and_batches(space);
    enumera_close(space);

    OK(enumera_model_load("chess960", &model));
    OK(enumera_model_require(model, "count(king) < 0"));
    space = opened(model);
    OK(enumera_warnings(space, warnings, sizeof warnings));
    assert(strstr(warnings, "never true"));
    enumera_close(space);

    OK(enumera_model_load("bridge", &model));
    space = opened(model);
    FAILS(enumera_count(space, &count), MODEL, "64 bits");
    FAILS(enumera_count_text(space, text, 29), MODEL, "needs 30");
    OK(enumera_count_text(space, text, 30));
    assert(!strcmp(text, "53644737765488792839237440000"));
    OK(enumera_unrank_text(space, "10000000000000000000000000", "pbn", text, sizeof text));
    OK(enumera_rank_text(space, text, "pbn", index, sizeof index));
    assert(!strcmp(index, "10000000000000000000000000"));
    enumera_close(space);

    OK(enumera_model_from_text("params.n = 1\nboard = { files = 'n', ranks = 1 }\npieces.stone = {}\nrules.few = 'count(stone) < 2'", &model));
    OK(enumera_model_set(model, "n", 4));
    OK(enumera_model_without(model, "few"));
    OK(enumera_model_require(model, "count(stone) == 2"));
    OK(enumera_model_limits(model, 1 << 30, 600));
    FAILS(enumera_model_limits(model, 0, -1), MODEL, "seconds");
    FAILS(enumera_model_require(model, "\xff"), MODEL, "UTF-8");
    OK(enumera_open(model, &space));
    OK(enumera_count(space, &count));
    OK(enumera_word_name(space, 0, text, sizeof text));
    assert(count == 6 && !strcmp(text, "stone"));
    enumera_close(space);
    OK(enumera_model_expect(model, "0123456789abcdef"));
    FAILS(enumera_open(model, &space), FINGERPRINT, "0123456789abcdef");
    enumera_model_free(model);

    FAILS(enumera_model_load("no-such-model", &model), MODEL, "no-such-model");
    assert(!model && !space);
    FAILS(enumera_count(space, &count), MODEL, "`space` is null");
    enumera_close(space);
    return 0;
}
