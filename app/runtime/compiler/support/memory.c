/* Numba's allocator, on Pyodide's. Numba leaks what is live when an exception is raised, so every block is tracked. */

#include "Python.h"

void *malloc(size_t), *realloc(void *, size_t), free(void *);

#define MAX_BLOCK_SIZE 0x7fffff00
/* Strings and small arrays are allocated in inner loops, so a few freed blocks of each small size are reused. */
#define SIZE_CLASS_BYTES 16
#define SIZE_CLASS_COUNT 16
#define MAX_FREE_BLOCKS 32

static Block blocks = {&blocks, &blocks};
static struct {
    Block *head;
    int count;
} free_lists[SIZE_CLASS_COUNT];

static uint32_t get_size_class(uint32_t size) { return size / SIZE_CLASS_BYTES; }

/* The bytes to allocate, so that a block can later hold any size in its class. */
static size_t get_capacity(uint32_t size) { return sizeof(Block) + (size | (SIZE_CLASS_BYTES - 1)); }

static void *attach_block(Block *block, uint32_t size) {
    *block = (Block){&blocks, blocks.next, NULL, size};
    blocks.next = blocks.next->previous = block;
    return block + 1;
}

void detach_block(Block *block) {
    block->previous->next = block->next;
    block->next->previous = block->previous;
}

void *NRT_Allocate(uint64_t size) {
    if (size > MAX_BLOCK_SIZE) return NULL;
    uint32_t size_class = get_size_class(size);
    Block *block = size_class < SIZE_CLASS_COUNT ? free_lists[size_class].head : NULL;
    if (block) free_lists[size_class].head = block->next, free_lists[size_class].count--;
    else block = malloc(get_capacity(size));
    return block ? attach_block(block, size) : NULL;
}

void NRT_Free(void *data) {
    if (!data) return;
    Block *block = (Block *)data - 1;
    uint32_t size_class = get_size_class(block->size);
    detach_block(block);
    if (size_class >= SIZE_CLASS_COUNT || free_lists[size_class].count == MAX_FREE_BLOCKS) return free(block);
    block->next = free_lists[size_class].head;
    free_lists[size_class].head = block, free_lists[size_class].count++;
}

void *reallocate(void *data, uint64_t size) {
    if (!data || size > MAX_BLOCK_SIZE) return NRT_Allocate(size);
    Block *block = (Block *)data - 1;
    detach_block(block);
    Block *resized = realloc(block, get_capacity(size));
    if (resized) return attach_block(resized, size);
    attach_block(block, block->size);
    return NULL;
}

void free_all_blocks(void) {
    while (blocks.next != &blocks) NRT_Free(blocks.next + 1);
}

MemInfo *NRT_MemInfo_alloc_dtor(uint64_t size, void *destructor) {
    MemInfo *info = size <= MAX_BLOCK_SIZE ? NRT_Allocate(sizeof(MemInfo) + size) : NULL;
    if (info) *info = (MemInfo){1, destructor, NULL, info + 1, size};
    return info;
}

MemInfo *NRT_MemInfo_alloc(uint64_t size) { return NRT_MemInfo_alloc_dtor(size, NULL); }

/* WebAssembly loads and stores need no alignment. */
MemInfo *NRT_MemInfo_alloc_aligned(uint64_t size, uint32_t alignment) { return NRT_MemInfo_alloc(size); }

void *NRT_MemInfo_varsize_realloc(MemInfo *info, uint64_t size) {
    void *data = reallocate(info->resizable_data, size);
    if (data) info->resizable_data = info->data = data, info->size = size;
    return data;
}

/* The caller frees the previous data. */
void *NRT_MemInfo_varsize_alloc(MemInfo *info, uint64_t size) {
    void *data = NRT_Allocate(size);
    if (data) info->resizable_data = info->data = data, info->size = size;
    return data;
}

void NRT_MemInfo_varsize_free(MemInfo *info, void *data) {
    NRT_Free(data);
    if (data == info->data) info->data = NULL;
}

MemInfo *NRT_MemInfo_new_varsize_dtor(uint64_t size, void *destructor) {
    MemInfo *info = NRT_MemInfo_alloc_dtor(0, destructor);
    return info && NRT_MemInfo_varsize_alloc(info, size) ? info : NULL;
}

MemInfo *NRT_MemInfo_new_varsize(uint64_t size) { return NRT_MemInfo_new_varsize_dtor(size, NULL); }

void NRT_MemInfo_call_dtor(MemInfo *info) {
    if (info->resizable_data) {
        if (info->destructor) ((void (*)(void *))info->destructor)(info->data);
        NRT_Free(info->data);
    } else if (info->destructor) {
        ((void (*)(void *, uint64_t, void *))info->destructor)(info->data, info->size, NULL);
    }
    NRT_Free(info);
}
