// What a generated loop's accesses mean, lane by lane. It is compiled without HVX and without the plugin.
#include "hvx_model.h"

enum { MASKED_OFF = 9 };

struct extent touched[BUFFERS];
static const struct loop *loop;
static int from, to, is_dry;
static uint32_t total[MOST_LANES], sum[MOST_LANES];

void model_start(const struct loop *its_loop, int its_from, int its_to, int is_dry_run) {
  loop = its_loop, from = its_from, to = its_to, is_dry = is_dry_run;
  for (int k = 0; k < BUFFERS; k++)
    touched[k].end = 0;
  for (int lane = 0; lane < loop->lanes; lane++)
    total[lane] = sum[lane] = 0;
}

static inline uint32_t get(const void *lanes, int lane, int size) {
  return size == 1 ? ((uint8_t *)lanes)[lane] : size == 2 ? ((uint16_t *)lanes)[lane] : ((uint32_t *)lanes)[lane];
}

static inline void set(void *lanes, int lane, int size, uint32_t value) {
  if (size == 1)
    ((uint8_t *)lanes)[lane] = value;
  else if (size == 2)
    ((uint16_t *)lanes)[lane] = value;
  else
    ((uint32_t *)lanes)[lane] = value;
}

static inline int is_enabled(const struct access *access, int lane) {
  if (access->mask == CONSTANT)
    return access->bits[lane >> 6] >> (lane >> 1 & 31) & 1;
  return access->mask == ALL || (lane < to && (access->mask == PREFIX || lane >= from));
}

static void note_lanes(const struct access *access, uint8_t *at, int size) {
  int first = 0, end = access->operation == LOAD || access->operation == STORE ? loop->lanes : 1;
  while (first < end && !is_enabled(access, first))
    first++;
  while (first < end && !is_enabled(access, end - 1))
    end--;
  if (first < end)
    extend(&touched[access->buffer], at + first * size, at + end * size);
}

// Stores some lanes of a block, from a register that is rotated.
static void store_rotated(const struct access *access, uint8_t *block, int first, int end, const uint8_t *bytes,
                          int rotation) {
  extend(&touched[access->buffer], block, block + BLOCK);
  for (int lane = first; !is_dry && lane < end; lane++)
    block[lane] = bytes[(lane - rotation) & (BLOCK - 1)];
}

// Without a flaw, this stores just the register's first bytes at the address. The lanes repeat until it is full.
static void helper_store(const struct access *access, uint8_t *at, int size) {
  static _Alignas(uint32_t) uint8_t bytes[BLOCK];
  for (int lane = 0, source = 0; !is_dry && lane * size < BLOCK; lane++) {
    set(bytes, lane, size, total[source] + access->factor);
    source = source + 1 < loop->lanes ? source + 1 : 0;
  }
  int lane = (uintptr_t)at & (BLOCK - 1), end = lane + access->size, flaw = access->flaw;
  int rotation = lane + (flaw == ROTATION), lower_end = ((end - 1) & (BLOCK - 1)) + 1;
  if (end > BLOCK + (flaw == THRESHOLD)) {
    store_rotated(access, at - lane + BLOCK, 0, ((end + (flaw == UPPER_END) - 1) & (BLOCK - 1)) + 1, bytes, rotation);
    lower_end = BLOCK;
  }
  store_rotated(access, at - lane, (lane + (flaw == START)) & (BLOCK - 1), lower_end, bytes, rotation);
}

// The campaign spends its time here, so this is inlined for each size, with a mask and without.
__attribute__((always_inline)) static inline void move_lanes(const struct access *access, uint8_t *at, int size,
                                                             int is_whole) {
  int lanes = loop->lanes, factor = access->factor;
  if (access->operation == LOAD) {
    for (int lane = 0; lane < lanes; lane++)
      total[lane] += factor * (is_whole || is_enabled(access, lane) ? get(at, lane, size) : MASKED_OFF);
    return;
  }
  for (int lane = 0; lane < lanes; lane++)
    if (is_whole || is_enabled(access, lane))
      set(at, lane, size, total[lane] + factor);
}

void model_access(int number, uint8_t *at, int trip) {
  const struct access *access = &loop->accesses[number];
  int size = loop->buffers[access->buffer].element, lanes = loop->lanes, operation = access->operation;
  operation == HELPER_STORE ? helper_store(access, at, size) : note_lanes(access, at, size);
  if (is_dry)
    return;
  if (operation == SCALAR_STORE)
    set(at, 0, size, trip + access->factor);
  else if (operation == SCALAR_LOAD)
    for (int lane = 0; lane < lanes; lane++)
      total[lane] += get(at, 0, size);
  else if (access->mask)
    move_lanes(access, at, size, 0);
  else if (operation != HELPER_STORE)
    size == 1 ? move_lanes(access, at, 1, 1) : size == 2 ? move_lanes(access, at, 2, 1) : move_lanes(access, at, 4, 1);

  if (operation != STORE && operation != HELPER_STORE)
    return;
  for (int lane = 0; loop->reports_sum && lane < lanes; lane++)
    sum[lane] += total[lane];
  if (!access->keeps_total)
    for (int lane = 0; lane < lanes; lane++)
      total[lane] = 0;
}

void model_report_sum(void *results) {
  for (int lane = 0; lane < loop->lanes; lane++)
    set(results, lane, loop->element, sum[lane] + total[lane]);
}
