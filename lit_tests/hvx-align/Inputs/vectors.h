// Vectors at any address, and a loop over `trips` iterations of `step` bytes.
typedef unsigned char bytes __attribute__((vector_size(128), aligned(1)));
typedef unsigned short halves __attribute__((vector_size(128), aligned(1)));
typedef unsigned short even_halves __attribute__((vector_size(128), aligned(2)));
typedef unsigned words __attribute__((vector_size(128), aligned(1)));
typedef unsigned char pair __attribute__((vector_size(256), aligned(1)));
typedef unsigned char half __attribute__((vector_size(64), aligned(1)));
typedef unsigned char block __attribute__((vector_size(128)));
typedef char *restrict apart;

#define AS(type, p) (*(type *)(p))
#define AT(p) AS(bytes, p)
#define EACH(step) for (int trip = 0, i = 0; trip < trips; trip++, i += (step))
