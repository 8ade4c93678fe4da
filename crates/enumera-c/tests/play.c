/* Moves, and a solution of tic-tac-toe as a tablebase. */
#include <assert.h>
#include <string.h>

#include "enumera.h"

#define OK(call) assert((call) == ENUMERA_STATUS_OK)
#define FAILS(call, status, words) assert((call) == ENUMERA_STATUS_##status && strstr(enumera_error(), words))

static void moves_under_a_rule(void) {
    EnumeraModel *model;
    EnumeraSpace *space;
    EnumeraGame *game;
    EnumeraMove moves[9];
    int32_t row[9], rows[9 * 9], value;
    char text[32];
    size_t count;
    uint8_t is_over;
    OK(enumera_model_load("tic-tac-toe", &model));
    OK(enumera_model_rule(model, "not has(nought, b2)"));
    OK(enumera_open(model, &space));
    OK(enumera_game_open(space, &game));
    enumera_close(space);
    enumera_model_free(model);

    OK(enumera_game_width(game, &count));
    assert(count == 9);
    OK(enumera_read_position(game, "startpos moves a1", "text", row));
    FAILS(enumera_moves(game, row, NULL, NULL, 0, &count), MODEL, "room for 0");
    assert(count == 7);
    OK(enumera_moves(game, row, moves, rows, 9, &count));
    assert(!strcmp(moves[1].text, "c1") && !moves[1].again);
    OK(enumera_write_position(game, rows + 9, "text", text, sizeof text));
    assert(!strcmp(text, "3/3/X1x"));
    FAILS(enumera_play(game, row, "b2"), POSITION, "the added rule");
    OK(enumera_result(game, row, &is_over, &value));
    assert(!is_over);
    OK(enumera_play(game, row, "b1 b2 c1 c3"));
    OK(enumera_result(game, row, &is_over, &value));
    assert(is_over && value == -1);
    enumera_game_close(game);
}

int main(void) {
    EnumeraSolution *solution;
    EnumeraSpace *space;
    EnumeraGame *game;
    EnumeraMove moves[9];
    EnumeraScore score, scores[9];
    int32_t row[9];
    uint64_t words[2] = {1 << 4, 1 << 5};
    size_t count;
    uint8_t is_found;
    moves_under_a_rule();

    FAILS(enumera_solution_open("absent.solution", &solution), MODEL, "absent.solution");
    OK(enumera_solution_open("noughts.solution", &solution));
    OK(enumera_solution_space(solution, &space));
    OK(enumera_shape(space, NULL, &count));
    OK(enumera_probe_bitboards(solution, words, count, &is_found, &score));
    assert(is_found && score.value == 1 && score.distance == 5);
    words[1] |= 3;
    OK(enumera_probe_bitboards(solution, words, 2, &is_found, &score));
    assert(!is_found);
    FAILS(enumera_probe_bitboards(solution, words, 1, &is_found, &score), POSITION, "2 words");
    OK(enumera_probe_text(solution, "startpos", "text", &score));
    assert(score.value == 0 && score.distance == -1);

    OK(enumera_solution_game(solution, &game));
    OK(enumera_read_position(game, "3/1Xx/3", "text", row));
    OK(enumera_probe(solution, row, &score));
    OK(enumera_probe_moves(solution, row, moves, scores, NULL, 9, &count));
    assert(count == 7 && score.distance == 5 && scores[0].distance == 5);
    assert(!strcmp(moves[6].text, "a2") && scores[6].value == 0);
    row[0] = 7;
    FAILS(enumera_probe(solution, row, &score), POSITION, "a1");
    FAILS(enumera_probe(NULL, row, &score), MODEL, "`solution` is null");
    enumera_game_close(game);
    enumera_close(space);
    enumera_solution_close(solution);
    return 0;
}
