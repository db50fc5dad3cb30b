/* All that XNNPACK's headers need of the C library. ../runtime/rt.c defines it. */
#include <stddef.h>
void *memcpy(void *, const void *, size_t);
