"""Prints CUDA in which kernel N keeps N accesses generic and loses one, beside a function that no kernel calls."""


def stores(pointer, count):
    return "".join(f"  {pointer}[{index}] = n;\n" for index in range(count))


print("__attribute__((shared)) int tile[64];")
print("static __attribute__((device, noinline)) void set(int *cell) { *cell = 1; }")
print(f"__attribute__((device)) void unreached(volatile int *p, int n) {{\n{stores('p', 30)}}}")
for size in range(1, 25):
    print(f"__attribute__((global)) void kernel{size}(int *cell, int n) {{\n  set(cell);")
    print(f"  volatile int *p{size} = (volatile int *)((long)tile * n);\n{stores(f'p{size}', size)}}}")
