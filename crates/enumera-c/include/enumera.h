/* Enumera for C and C++. Generated from the Rust source: do not edit.
 *
 * A call that can fail returns an EnumeraStatus, and enumera_error() then says why. Strings are UTF-8 and end
 * with a zero. A pointer is null, which is reported, or points to what its call asks for; buffers do not overlap.
 * Threads may share a space. */

#ifndef ENUMERA_H
#define ENUMERA_H

#include <stddef.h>
#include <stdint.h>

/* The index of a position outside the space. */
#define ENUMERA_NOT_FOUND UINT64_MAX

// How a call went.
typedef enum EnumeraStatus {
  ENUMERA_STATUS_OK = 0,
  // A position is unreadable or outside the space.
  ENUMERA_STATUS_POSITION = 1,
  // An index is out of range.
  ENUMERA_STATUS_INDEX = 2,
  // The model, a file or the call is wrong.
  ENUMERA_STATUS_MODEL = 3,
  // A symmetry does not keep the space.
  ENUMERA_STATUS_SYMMETRY = 4,
  // The index is not the one with the expected fingerprint.
  ENUMERA_STATUS_FINGERPRINT = 5,
  // A limit on size, memory or time was reached.
  ENUMERA_STATUS_LIMIT = 6,
  // A fault in Enumera. Please report it.
  ENUMERA_STATUS_INTERNAL = 7,
} EnumeraStatus;

// A model's moves, and who has won where.
typedef struct EnumeraGame EnumeraGame;

// A model and its options.
typedef struct EnumeraModel EnumeraModel;

// The value and distance of each position of a game.
typedef struct EnumeraSolution EnumeraSolution;

// The positions of a model, or their classes. The first call that needs its index compiles it.
typedef struct EnumeraSpace EnumeraSpace;

// A legal move.
typedef struct EnumeraMove {
  // As people write it, such as `e2e4`.
  char text[127];
  // 1 if the same player moves next.
  uint8_t again;
} EnumeraMove;

// A position's index, the number of the symmetry that takes it to its representative, and the size
// of its class.
typedef struct EnumeraClass {
  uint64_t index;
  uint32_t symmetry;
  uint32_t size;
} EnumeraClass;

// How a position stands for the player to move, or a move for the player who makes it.
typedef struct EnumeraScore {
  // 1 for a win, 0 for a draw and -1 for a loss.
  int32_t value;
  // The moves (plies) to the end, or -1 if there is no such number.
  int64_t distance;
} EnumeraScore;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why the last call that failed on this thread did so. The text lasts until the next one fails.
const char *enumera_error(void);

// Opens the game of a space whose model has `[moves]`. It needs no index.
enum EnumeraStatus enumera_game_open(const struct EnumeraSpace *space, struct EnumeraGame **game);

// Frees a game, or does nothing with null.
void enumera_game_close(struct EnumeraGame *game);

// How many numbers a row has.
enum EnumeraStatus enumera_game_width(const struct EnumeraGame *game, size_t *width);

// Writes the row of a position in play. It is in a format such as `text` or `fen`, or is `startpos`,
// and `moves ...` may follow it.
enum EnumeraStatus enumera_read_position(const struct EnumeraGame *game,
                                         const char *position,
                                         const char *format,
                                         int32_t *row);

// Writes a row's position in a format such as `text` or `fen`.
enum EnumeraStatus enumera_write_position(const struct EnumeraGame *game,
                                          const int32_t *row,
                                          const char *format,
                                          char *buffer,
                                          size_t size);

// Lists the legal moves, and unless `rows` is null the row after each. Both have `room` items.
// `count` is how many there are, even where that is more than the room, which is an error.
enum EnumeraStatus enumera_moves(const struct EnumeraGame *game,
                                 const int32_t *row,
                                 struct EnumeraMove *moves,
                                 int32_t *rows,
                                 size_t room,
                                 size_t *count);

// Plays moves as people write them, with spaces between, on a row. After an error it is as it was.
enum EnumeraStatus enumera_play(const struct EnumeraGame *game, int32_t *row, const char *moves);

// Sets `is_over` to 1 if the game has ended, and then `value` to 1, 0 or -1 for the player to move.
enum EnumeraStatus enumera_result(const struct EnumeraGame *game,
                                  const int32_t *row,
                                  uint8_t *is_over,
                                  int32_t *value);

// How many numbers a row has, and how many words the bitboards have. Either pointer may be null.
enum EnumeraStatus enumera_shape(const struct EnumeraSpace *space, size_t *width, size_t *words);

// What a word of the bitboards holds, such as `white.king` or `turn`.
enum EnumeraStatus enumera_word_name(const struct EnumeraSpace *space,
                                     size_t word,
                                     char *buffer,
                                     size_t size);

// The index of a row. A position outside the space is an error, which names the rule.
enum EnumeraStatus enumera_rank(const struct EnumeraSpace *space,
                                const int32_t *row,
                                uint64_t *index);

// The index of a row, or `ENUMERA_NOT_FOUND`.
enum EnumeraStatus enumera_find(const struct EnumeraSpace *space,
                                const int32_t *row,
                                uint64_t *index);

// Writes the row at an index.
enum EnumeraStatus enumera_unrank(const struct EnumeraSpace *space, uint64_t index, int32_t *row);

// `enumera_rank` for `count` positions, end to end.
enum EnumeraStatus enumera_rank_batch(const struct EnumeraSpace *space,
                                      const int32_t *rows,
                                      size_t count,
                                      uint64_t *indices);

// `enumera_find` for `count` positions, end to end.
enum EnumeraStatus enumera_find_batch(const struct EnumeraSpace *space,
                                      const int32_t *rows,
                                      size_t count,
                                      uint64_t *indices);

// `enumera_unrank` for `count` indices.
enum EnumeraStatus enumera_unrank_batch(const struct EnumeraSpace *space,
                                        const uint64_t *indices,
                                        size_t count,
                                        int32_t *rows);

// Like `enumera_find_batch`, with the symmetry and the size of each class.
enum EnumeraStatus enumera_classify_batch(const struct EnumeraSpace *space,
                                          const int32_t *rows,
                                          size_t count,
                                          struct EnumeraClass *classes);

// The index of bitboards. A position outside the space is an error, which names the rule.
enum EnumeraStatus enumera_rank_bitboards(const struct EnumeraSpace *space,
                                          const uint64_t *words,
                                          uint64_t *index);

// The index of bitboards, or `ENUMERA_NOT_FOUND`.
enum EnumeraStatus enumera_find_bitboards(const struct EnumeraSpace *space,
                                          const uint64_t *words,
                                          uint64_t *index);

// Writes the bitboards at an index.
enum EnumeraStatus enumera_unrank_bitboards(const struct EnumeraSpace *space,
                                            uint64_t index,
                                            uint64_t *words);

// `enumera_rank_bitboards` for `count` positions, end to end.
enum EnumeraStatus enumera_rank_bitboards_batch(const struct EnumeraSpace *space,
                                                const uint64_t *words,
                                                size_t count,
                                                uint64_t *indices);

// `enumera_find_bitboards` for `count` positions, end to end.
enum EnumeraStatus enumera_find_bitboards_batch(const struct EnumeraSpace *space,
                                                const uint64_t *words,
                                                size_t count,
                                                uint64_t *indices);

// `enumera_unrank_bitboards` for `count` indices.
enum EnumeraStatus enumera_unrank_bitboards_batch(const struct EnumeraSpace *space,
                                                  const uint64_t *indices,
                                                  size_t count,
                                                  uint64_t *words);

// Like `enumera_find_bitboards_batch`, with the symmetry and the size of each class.
enum EnumeraStatus enumera_classify_bitboards_batch(const struct EnumeraSpace *space,
                                                    const uint64_t *words,
                                                    size_t count,
                                                    struct EnumeraClass *classes);

// Writes the bitboards at `count` indices from `first` on.
enum EnumeraStatus enumera_list_bitboards(const struct EnumeraSpace *space,
                                          uint64_t first,
                                          size_t count,
                                          uint64_t *words);

// Loads a model file, a saved index or, if there is no such file, a built-in model.
enum EnumeraStatus enumera_model_load(const char *name, struct EnumeraModel **model);

// Makes a model of TOML or JSON text.
enum EnumeraStatus enumera_model_from_text(const char *source, struct EnumeraModel **model);

// Overrides a param.
enum EnumeraStatus enumera_model_set(struct EnumeraModel *model, const char *param, int64_t value);

// Adds a rule.
enum EnumeraStatus enumera_model_require(struct EnumeraModel *model, const char *condition);

// Forbids the moves that lead to a position in which a condition fails.
enum EnumeraStatus enumera_model_rule(struct EnumeraModel *model, const char *condition);

// Drops a declared rule.
enum EnumeraStatus enumera_model_without(struct EnumeraModel *model, const char *rule);

// Works with classes under these symmetries, with commas between, or under `all` or `preserved`.
enum EnumeraStatus enumera_model_up_to(struct EnumeraModel *model, const char *symmetries);

// Makes `enumera_open` fail unless the index has this fingerprint.
enum EnumeraStatus enumera_model_expect(struct EnumeraModel *model, const char *fingerprint);

// Bounds the memory and the time of each compile. 0 leaves either at its default.
enum EnumeraStatus enumera_model_limits(struct EnumeraModel *model, uint64_t bytes, double seconds);

// Frees a model, or does nothing with null. Its spaces live on.
void enumera_model_free(struct EnumeraModel *model);

// Opens a file that `enumera solve --out` has written. Its blocks are read as they are needed.
enum EnumeraStatus enumera_solution_open(const char *path, struct EnumeraSolution **solution);

// Frees a solution, or does nothing with null.
void enumera_solution_close(struct EnumeraSolution *solution);

// Opens the space that was solved, which tells the shape of its rows and bitboards. Close it as any other.
enum EnumeraStatus enumera_solution_space(const struct EnumeraSolution *solution,
                                          struct EnumeraSpace **space);

// Opens the game that was solved, with its start. Close it as any other.
enum EnumeraStatus enumera_solution_game(const struct EnumeraSolution *solution,
                                         struct EnumeraGame **game);

// How a row stands for the player to move. It is an error if the solve did not cover it.
enum EnumeraStatus enumera_probe(const struct EnumeraSolution *solution,
                                 const int32_t *row,
                                 struct EnumeraScore *score);

// The same for a position in a format such as `text` or `fen`, which `moves ...` may follow.
enum EnumeraStatus enumera_probe_text(const struct EnumeraSolution *solution,
                                      const char *position,
                                      const char *format,
                                      struct EnumeraScore *score);

// The quickest probe, for `length` words of bitboards. `is_found` is 0, and that is no error, if
// the position is outside the space or the solve did not cover it.
enum EnumeraStatus enumera_probe_bitboards(const struct EnumeraSolution *solution,
                                           const uint64_t *words,
                                           size_t length,
                                           uint8_t *is_found,
                                           struct EnumeraScore *score);

// Like `enumera_moves`, with the best first and a score for each, in which that move counts.
enum EnumeraStatus enumera_probe_moves(const struct EnumeraSolution *solution,
                                       const int32_t *row,
                                       struct EnumeraMove *moves,
                                       struct EnumeraScore *scores,
                                       int32_t *rows,
                                       size_t room,
                                       size_t *count);

// Reads a model, and checks its symmetries and any expected fingerprint.
enum EnumeraStatus enumera_open(const struct EnumeraModel *model, struct EnumeraSpace **space);

// What the model and its options allow but probably do not mean, or an empty text.
enum EnumeraStatus enumera_warnings(const struct EnumeraSpace *space, char *buffer, size_t size);

// Frees a space, or does nothing with null.
void enumera_close(struct EnumeraSpace *space);

// Writes the index to a file that `enumera_model_load` takes.
enum EnumeraStatus enumera_save(const struct EnumeraSpace *space, const char *path);

// How many positions, or classes, there are. It is an error if that does not fit 64 bits.
enum EnumeraStatus enumera_count(const struct EnumeraSpace *space, uint64_t *count);

// A count of any size, in decimal.
enum EnumeraStatus enumera_count_text(const struct EnumeraSpace *space, char *buffer, size_t size);

// Sixteen hexadecimal digits that stand for the mapping from index to position.
enum EnumeraStatus enumera_fingerprint(const struct EnumeraSpace *space, char *buffer, size_t size);

// The index, of any size and in decimal, of a position in a format such as `text` or `fen`.
enum EnumeraStatus enumera_rank_text(const struct EnumeraSpace *space,
                                     const char *position,
                                     const char *format,
                                     char *buffer,
                                     size_t size);

// The position at a decimal index of any size, in a format such as `text` or `fen`.
enum EnumeraStatus enumera_unrank_text(const struct EnumeraSpace *space,
                                       const char *index,
                                       const char *format,
                                       char *buffer,
                                       size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ENUMERA_H */
