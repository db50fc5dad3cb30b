// Runs OpenCL work-groups on one thread. Each work-item is a coroutine, and a barrier passes control to the next.
#include <stdbool.h>
#include <stdlib.h>
#include <ucontext.h>

#define BUILTIN __attribute__((overloadable))
enum { STACK_BYTES = 1 << 20 };

typedef struct {
  size_t dimensions, global[3], local[3], offset[3];
} Range;

typedef struct {
  ucontext_t context;
  size_t id[3];
  bool is_done;
} Item;

static Range range;
static size_t group[3];
static Item *current;
static ucontext_t scheduler;
static void (*kernel)(void *);
static void *arguments;

BUILTIN unsigned get_work_dim(void) { return range.dimensions; }
BUILTIN size_t get_global_size(unsigned axis) { return axis < 3 ? range.global[axis] : 1; }
BUILTIN size_t get_local_size(unsigned axis) { return axis < 3 ? range.local[axis] : 1; }
BUILTIN size_t get_num_groups(unsigned axis) { return get_global_size(axis) / get_local_size(axis); }
BUILTIN size_t get_global_offset(unsigned axis) { return axis < 3 ? range.offset[axis] : 0; }
BUILTIN size_t get_group_id(unsigned axis) { return axis < 3 ? group[axis] : 0; }
BUILTIN size_t get_local_id(unsigned axis) { return axis < 3 ? current->id[axis] : 0; }
BUILTIN size_t get_global_id(unsigned axis) {
  return get_global_offset(axis) + get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}
BUILTIN void barrier(unsigned flags) { swapcontext(&current->context, &scheduler); }
BUILTIN void mem_fence(unsigned flags) {}

static void run_item(void) {
  kernel(arguments);
  current->is_done = true;
}

static void split(size_t position, size_t width, size_t height, size_t *id) {
  id[0] = position % width, id[1] = position / width % height, id[2] = position / width / height;
}

static void run_group(Item *items, char *stacks, size_t count) {
  for (size_t i = 0; i < count; i++) {
    getcontext(&items[i].context);
    items[i].context.uc_stack = (stack_t){.ss_sp = stacks + i * STACK_BYTES, .ss_size = STACK_BYTES};
    items[i].context.uc_link = &scheduler;
    makecontext(&items[i].context, run_item, 0);
    split(i, range.local[0], range.local[1], items[i].id);
    items[i].is_done = false;
  }
  for (size_t left = count; left;)
    for (current = items; current < items + count; current++)
      if (!current->is_done) {
        swapcontext(&scheduler, &current->context);
        left -= current->is_done;
      }
}

void run_range(void (*launcher)(void *), void *slots, const Range *given) {
  kernel = launcher, arguments = slots, range = *given;
  size_t count = range.local[0] * range.local[1] * range.local[2];
  Item *items = malloc(count * sizeof *items);
  char *stacks = malloc(count * STACK_BYTES);
  for (size_t i = 0; i < get_num_groups(0) * get_num_groups(1) * get_num_groups(2); i++) {
    split(i, get_num_groups(0), get_num_groups(1), group);
    run_group(items, stacks, count);
  }
  free(items), free(stacks);
}
