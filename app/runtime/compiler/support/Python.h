/* What the support library, and the C sources that it takes from Numba, need of libc and of Python's headers. */

#pragma once
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
double sqrt(double), fabs(double), floor(double), log(double), hypot(double, double);

/* The start of every allocation. Those that are still linked when a call ends are freed. */
typedef struct Block {
    struct Block *previous, *next;
    /* The capsule that owns the block, once Python has an array of it. */
    void *owner;
    uint32_t size;
} Block;

/* The layout that Numba's generated code reads. */
typedef struct {
    int64_t reference_count;
    void *destructor, *resizable_data, *data;
    int64_t size;
} MemInfo;

void *NRT_Allocate(uint64_t size);
void *reallocate(void *data, uint64_t size);
void NRT_Free(void *data);
void detach_block(Block *block);
void free_all_blocks(void);

#ifdef NUMBA_SOURCE
/* Numba generates its calls for a 64-bit host. */
#define size_t uint64_t
#define Py_ssize_t int64_t
#define Py_hash_t int64_t
#define npy_intp int64_t
#define PY_SSIZE_T_MAX INT64_MAX
#define SIZEOF_VOID_P 4
#define malloc NRT_Allocate
#define realloc reallocate
#define free NRT_Free
#define assert(condition) ((void)0)
#define printf(...) ((void)0)
#define puts(text) ((void)0)
#define fflush(stream) ((void)0)
#endif
