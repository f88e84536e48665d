/* Checks the arguments of a call from Python, and builds its result. entry.py and boxing.py generate the callers. */

#include "Python.h"

typedef struct Object {
    int32_t reference_count;
    struct Object *type;
} Object;

/* NumPy's PyArray_Descr and PyArrayObject, as far as they are read here. */
typedef struct {
    Object head, *scalar_type;
    char kind, type, byte_order;
    int number;
    uint64_t flags;
    int32_t item_size;
} Dtype;

typedef struct {
    Object head;
    char *data;
    int rank, *shape, *strides;
    Object *base;
    Dtype *dtype;
    int flags;
} Array;

enum { C_CONTIGUOUS = 1, F_CONTIGUOUS = 2, ALIGNED = 0x100, WRITEABLE = 0x400, MAX_RANK = 64, MAX_ARRAYS = 256 };
enum { NONE = 0, NOT_IMPLEMENTED = 4, TUPLE_FLAG = 1 << 26, STRING_FLAG = 1 << 28 };
/* Indices in NumPy's table of C functions. */
enum { PYARRAY_NEW_COPY = 85, PYARRAY_NEW = 93, PYARRAY_SET_BASE_OBJECT = 282 };

Object *Py_GetConstantBorrowed(unsigned), *Py_NewRef(Object *), *PyErr_Occurred(void);
Object *PyObject_CallMethod(Object *, const char *, const char *, ...);
Object *PyTuple_GetItem(Object *, int), *PyList_New(int), *PyList_GetSlice(Object *, int, int), *PyList_AsTuple(Object *);
Object *PyList_GetItem(Object *, int), *PySet_New(Object *), *PyDict_New(void);
Object *PyBool_FromLong(long), *PyLong_FromLongLong(int64_t), *PyLong_FromUnsignedLongLong(uint64_t);
Object *PyFloat_FromDouble(double), *PyComplex_FromDoubles(double, double), *PyNumber_Index(Object *);
Object *PyUnicode_FromKindAndData(int, const void *, int), *PyCapsule_New(void *, const char *, void (*)(Object *));
int PyTuple_Size(Object *), PyList_Size(Object *), PyList_Append(Object *, Object *), PyObject_IsTrue(Object *);
int PyList_SetSlice(Object *, int, int, Object *), PyDict_MergeFromSeq2(Object *, Object *, int);
int PyType_IsSubtype(Object *, Object *), PyUnicode_KIND(Object *), PyUnicode_GetLength(Object *);
double PyFloat_AsDouble(Object *), PyComplex_RealAsDouble(Object *), PyComplex_ImagAsDouble(Object *);
int64_t PyLong_AsLongLong(Object *);
uint64_t PyLong_AsUnsignedLongLongMask(Object *);
unsigned long PyType_GetFlags(Object *);
void Py_DecRef(Object *), PyErr_Clear(void), free(void *), *PyCapsule_GetPointer(Object *, const char *);
void *PyUnicode_DATA(Object *), *PyByteArray_AsString(Object *), livefig_seed_random_states(void *, uint32_t);

static Object *array_type, *int_type, *float_type, *bool_type;
static void **numpy_api;
/* The sims.jit.function.Variant that is running, and a list of the Python values made so far. */
static Object *variant, *stack;

typedef struct {
    Array array;
    int strides[MAX_RANK];
    _Alignas(8) char values[];
} Twin;

/* An array argument of the call, with the addresses between which it lies. */
typedef struct {
    Array *array;
    char *start, *end;
    Twin *twin;
    bool is_written;
} Argument;

static Argument arguments[MAX_ARRAYS];
static int argument_count;

void livefig_initialize(Object *objects) {
    array_type = PyTuple_GetItem(objects, 0);
    int_type = PyTuple_GetItem(objects, 1);
    float_type = PyTuple_GetItem(objects, 2);
    bool_type = PyTuple_GetItem(objects, 3);
    numpy_api = PyCapsule_GetPointer(PyTuple_GetItem(objects, 4), NULL);
    livefig_seed_random_states(PyByteArray_AsString(PyTuple_GetItem(objects, 5)), PyLong_AsLongLong(PyTuple_GetItem(objects, 6)));
    stack = PyList_New(0);
}

/* Arguments. Each function returns whether the value has the type that was compiled for. */

void livefig_begin_call(Object *running_variant) {
    variant = running_variant;
    argument_count = 0;
}

Object *livefig_reject_call(void) {
    PyErr_Clear();
    free_all_blocks();
    return Py_GetConstantBorrowed(NOT_IMPLEMENTED);
}

static int take_integer(Object *result) {
    int value = result ? PyLong_AsLongLong(result) : 0;
    Py_DecRef(result);
    return value;
}

/* A type code has a NumPy kind in its high byte, and a size in its low byte. */
static int get_scalar_code(Object *value) {
    if (value->type == int_type) return 'i' << 8 | 8;
    if (value->type == bool_type) return 'b' << 8 | 1;
    if (value->type == float_type || PyType_IsSubtype(value->type, float_type)) return 'f' << 8 | 8;
    return take_integer(PyObject_CallMethod(variant, "get_scalar_code", "(O)", value));
}

static int get_kind_rank(int kind) { return kind == 'b' ? 0 : kind == 'f' ? 2 : kind == 'c' ? 3 : 1; }

/* A declared type also takes other sizes, and lesser kinds. `out` has room for an integer or two doubles. */
int livefig_read_scalar(Object *value, int expected, int is_declared, void *out) {
    int actual = get_scalar_code(value), kind = expected >> 8;
    bool is_default_integer = (expected & 0xff) == 8 && actual == expected - 4 && get_kind_rank(kind) == 1;
    bool is_convertible = is_declared && actual && get_kind_rank(actual >> 8) <= get_kind_rank(kind);
    if (actual != expected && !is_default_integer && !is_convertible) return false;
    if (kind == 'f') {
        *(double *)out = PyFloat_AsDouble(value);
    } else if (kind == 'c') {
        ((double *)out)[0] = PyComplex_RealAsDouble(value);
        ((double *)out)[1] = PyComplex_ImagAsDouble(value);
    } else if (actual >> 8 == 'b') {
        *(int64_t *)out = PyObject_IsTrue(value);
    } else {
        *(int64_t *)out = kind == 'u' ? PyLong_AsUnsignedLongLongMask(value) : PyLong_AsLongLong(value);
    }
    return !PyErr_Occurred();
}

static int get_type_code(Array *array) { return array->dtype->kind << 8 | array->dtype->item_size; }

static bool is_same_view(Array *array, char *data, int rank, int *shape, int *strides) {
    return array->data == data && array->rank == rank && !memcmp(array->shape, shape, 4 * rank) &&
           !memcmp(array->strides, strides, 4 * rank);
}

/* Copy between an array of 32-bit integers and its 64-bit twin. Return whether a value did not fit on the way back. */
static bool copy_integers(Array *array, int axis, char *narrow, char *wide, bool is_returning) {
    bool is_flat = axis >= array->rank - 1 || array->flags & (C_CONTIGUOUS | F_CONTIGUOUS), overflows = false;
    int count = 1, stride = 4;
    if (array->flags & (C_CONTIGUOUS | F_CONTIGUOUS)) for (int k = 0; k < array->rank; k++) count *= array->shape[k];
    else count = array->shape[axis], stride = array->strides[axis];
    int64_t mask = array->dtype->kind == 'u' ? (int64_t)UINT32_MAX : -1, difference = 0;
    if (!is_flat) {
        for (int i = 0; i < count; i++) overflows |= copy_integers(array, axis + 1, narrow + i * stride, wide + 2 * i * stride, is_returning);
        return overflows;
    }
    int32_t *restrict narrow_values = (int32_t *)narrow;
    int64_t *restrict wide_values = (int64_t *)wide;
    int step = stride / 4;
    for (int i = 0; i < count && !is_returning; i++) wide_values[i * step] = narrow_values[i * step] & mask;
    for (int i = 0; i < count && is_returning; i++) {
        narrow_values[i * step] = wide_values[i * step];
        difference |= wide_values[i * step] ^ ((int32_t)wide_values[i * step] & mask);
    }
    return difference;
}

/* Return the array that compiled code is to use, or NULL.
 *
 * NumPy's default integer has 64 bits where the types were found and 32 here, so such an array gets a 64-bit twin, in
 * which every offset is doubled.
 */
Array *livefig_read_array(Array *array, int code, int rank, int required_flags, int may_overlap) {
    if (!PyType_IsSubtype(array->head.type, array_type) || argument_count == MAX_ARRAYS) return NULL;
    int item_size = array->dtype->item_size;
    bool needs_twin = item_size == 4 && get_type_code(array) == code - 4 && get_kind_rank(code >> 8) == 1;
    if (array->rank != rank || (get_type_code(array) != code && !needs_twin) || array->dtype->byte_order == '>') return NULL;
    if ((array->flags & required_flags) != required_flags || (needs_twin && !(array->flags & ALIGNED))) return NULL;
    Argument *argument = arguments + argument_count;
    *argument = (Argument){array, array->data, array->data + item_size, NULL, required_flags & WRITEABLE};
    bool is_empty = false;
    for (int axis = 0; axis < rank; axis++) {
        int span = (array->shape[axis] - 1) * array->strides[axis];
        *(span < 0 ? &argument->start : &argument->end) += span;
        is_empty |= !array->shape[axis];
    }
    if (is_empty) argument->start = argument->end = array->data;
    for (Argument *other = arguments; other < argument && !is_empty; other++) {
        if (argument->start >= other->end || other->start >= argument->end) continue;
        if (!may_overlap) return NULL;
        if (!needs_twin && !other->twin) continue;
        if (!needs_twin || !other->twin || !is_same_view(other->array, array->data, rank, array->shape, array->strides)) return NULL;
        other->is_written |= argument->is_written;
        return &other->twin->array;
    }
    argument_count++;
    if (!needs_twin) return array;
    Twin *twin = argument->twin = NRT_Allocate(sizeof(Twin) + 2 * (uint64_t)(argument->end - argument->start));
    if (!twin) return NULL;
    twin->array = (Array){.data = twin->values + 2 * (array->data - argument->start), .shape = array->shape, .strides = twin->strides};
    for (int axis = 0; axis < rank; axis++) twin->strides[axis] = 2 * array->strides[axis];
    if (!is_empty) copy_integers(array, 0, array->data, twin->array.data, false);
    return &twin->array;
}

int livefig_check_tuple(Object *value, int size) {
    return PyType_GetFlags(value->type) & TUPLE_FLAG && PyTuple_Size(value) == size;
}

int livefig_check_constant(Object *value, int index) {
    return take_integer(PyObject_CallMethod(variant, "matches_constant", "iO", index, value));
}

int livefig_check_none(Object *value) { return value == Py_GetConstantBorrowed(NONE); }

/* `out` gets the length, the bytes per character, and whether all characters are ASCII. */
void *livefig_read_string(Object *value, int *out) {
    if (!(PyType_GetFlags(value->type) & STRING_FLAG)) return NULL;
    out[0] = PyUnicode_GetLength(value);
    out[1] = PyUnicode_KIND(value);
    out[2] = take_integer(PyObject_CallMethod(value, "isascii", NULL));
    return PyUnicode_DATA(value);
}

/* Results. Each function pushes one value on the stack, or leaves a Python error set. */

static void push(Object *value) {
    if (value) PyList_Append(stack, value);
    Py_DecRef(value);
}

void livefig_push_none(void) { push(Py_GetConstantBorrowed(NONE)); }
void livefig_push_bool(int64_t value) { push(PyBool_FromLong(value)); }
void livefig_push_signed(int64_t value) { push(PyLong_FromLongLong(value)); }
void livefig_push_unsigned(uint64_t value) { push(PyLong_FromUnsignedLongLong(value)); }
void livefig_push_float(double value) { push(PyFloat_FromDouble(value)); }
void livefig_push_complex(double real, double imaginary) { push(PyComplex_FromDoubles(real, imaginary)); }
void livefig_push_string(void *data, int64_t length, int kind) { push(PyUnicode_FromKindAndData(kind, data, length)); }

static void free_capsule(Object *capsule) { free(PyCapsule_GetPointer(capsule, NULL)); }

/* `geometry` has the shape and then the strides. With `may_keep`, Python takes over the memory and nothing is copied. */
void livefig_push_array(MemInfo *info, char *data, int code, int type_number, int rank, int64_t *geometry, int is_writeable, int may_keep) {
    int shape[MAX_RANK], strides[MAX_RANK];
    for (int axis = 0; axis < rank; axis++) shape[axis] = geometry[axis], strides[axis] = geometry[rank + axis];
    Object *base = NULL;
    for (Argument *argument = arguments; argument < arguments + argument_count && !info && !base; argument++) {
        Array *array = argument->array;
        uint32_t twin_offset = argument->twin ? data - argument->twin->values : UINT32_MAX;
        if (may_keep && twin_offset / 2 < argument->end - argument->start && code - 4 == get_type_code(array)) {
            data = argument->start + twin_offset / 2, code -= 4, type_number = array->dtype->number;
            for (int axis = 0; axis < rank; axis++) strides[axis] /= 2;
        }
        if (code == get_type_code(array) && is_same_view(array, data, rank, shape, strides)) return push(Py_NewRef(&array->head));
        if (argument->start <= data && data < argument->end) {
            base = Py_NewRef(&array->head);
            is_writeable &= !!(array->flags & WRITEABLE);
        }
    }
    if (info && may_keep && !info->resizable_data) {
        Block *block = (Block *)info - 1;
        if (block->owner) base = Py_NewRef(block->owner);
        else if ((base = block->owner = PyCapsule_New(block, NULL, free_capsule))) detach_block(block);
    }
    Object *(*create)(Object *, int, int *, int, int *, void *, int, int, Object *) = numpy_api[PYARRAY_NEW];
    Object *view = create(array_type, rank, shape, type_number, strides, data, 0, is_writeable ? WRITEABLE : 0, NULL);
    if (!view) return Py_DecRef(base);
    if (base) {
        ((int (*)(Object *, Object *))numpy_api[PYARRAY_SET_BASE_OBJECT])(view, base);
        return push(view);
    }
    push(((Object * (*)(Object *, int)) numpy_api[PYARRAY_NEW_COPY])(view, -1));
    Py_DecRef(view);
}

/* Replace the top `count` values with a tuple, list, set, dictionary or named tuple of them, or print them. */
void livefig_collect(int kind, int64_t count, int class_index) {
    if (PyErr_Occurred()) return;
    int size = PyList_Size(stack);
    Object *items = PyList_GetSlice(stack, size - count, size), *result = NULL;
    if (!items) return;
    PyList_SetSlice(stack, size - count, size, NULL);
    if (kind == 'l') result = Py_NewRef(items);
    else if (kind == 't') result = PyList_AsTuple(items);
    else if (kind == 's') result = PySet_New(items);
    else if (kind == 'd' && (result = PyDict_New())) PyDict_MergeFromSeq2(result, items, true);
    else if (kind == 'n') result = PyObject_CallMethod(variant, "create_named_tuple", "iO", class_index, items);
    else if (kind == 'p') Py_DecRef(PyObject_CallMethod(variant, "print_values", "(O)", items));
    Py_DecRef(items);
    push(result);
}

/* Return the top of the stack, or raise the error with this number if it is not 0. Free all that the call allocated. */
Object *livefig_end_call(int error_number) {
    Object *result = NULL;
    bool overflows = false;
    for (Argument *argument = arguments; argument < arguments + argument_count; argument++) {
        if (!argument->twin || !argument->is_written || argument->start == argument->end) continue;
        overflows |= copy_integers(argument->array, 0, argument->array->data, argument->twin->array.data, true);
    }
    if (PyErr_Occurred()) result = NULL;
    else if (overflows) PyObject_CallMethod(variant, "raise_overflow", NULL);
    else if (error_number) PyObject_CallMethod(variant, "raise_error", "iO", error_number, stack);
    else result = Py_NewRef(PyList_GetItem(stack, PyList_Size(stack) - 1));
    PyList_SetSlice(stack, 0, PyList_Size(stack), NULL);
    free_all_blocks();
    return result;
}
