/* The BLAS and LAPACK routines behind `@`, `np.dot`, `norm`, `solve`, `inv` and `det`. Matrices are column-major.
 *
 * The file includes itself once for each element type. Numba always passes alpha = 1 and beta = 0.
 */

#ifndef T

#include "Python.h"

void *PyErr_NoMemory(void);

#define T float
#define REAL float
#define NAME(name) name##_s
#include "linalg.c"
#define T double
#define REAL double
#define NAME(name) name##_d
#include "linalg.c"
#define T _Complex float
#define REAL float
#define NAME(name) name##_c
#include "linalg.c"
#define T _Complex double
#define REAL double
#define NAME(name) name##_z
#include "linalg.c"

#define DISPATCH(name, ...) \
    return (kind == 'd' ? name##_d : kind == 's' ? name##_s : kind == 'z' ? name##_z : name##_c)(__VA_ARGS__)
typedef int64_t Size;

int numba_xxdot(char kind, char conjugate, Size n, void *x, void *y, void *result) { DISPATCH(dot, conjugate, n, x, y, result); }
int numba_xxnrm2(char kind, Size n, void *x, Size stride, void *result) { DISPATCH(norm, n, x, stride, result); }
int numba_xxgetrf(char kind, Size m, Size n, void *a, Size lda, int *pivots) { DISPATCH(factorize, n, a, lda, pivots); }
int numba_ez_xxgetri(char kind, Size n, void *a, Size lda, int *pivots) { DISPATCH(invert, n, a, lda, pivots); }

int numba_xxgemv(char kind, char transpose, Size m, Size n, void *alpha, void *a, Size lda, void *x, void *beta, void *y) {
    DISPATCH(multiply_vector, transpose != 'n', m, n, a, lda, x, y);
}

int numba_xxgemm(char kind, char transpose_a, char transpose_b, Size m, Size n, Size k, void *alpha, void *a, Size lda,
                 void *b, Size ldb, void *beta, void *c, Size ldc) {
    DISPATCH(multiply_matrices, transpose_a != 'n', transpose_b != 'n', m, n, k, a, lda, b, ldb, c, ldc);
}

int numba_xgesv(char kind, Size n, Size count, void *a, Size lda, int *pivots, void *b, Size ldb) {
    int status = numba_xxgetrf(kind, n, n, a, lda, pivots);
    if (status) return status;
    DISPATCH(substitute, n, count, a, lda, pivots, b, ldb);
}

#else

/* The number of elements in two SIMD registers. */
#define TILE_ROWS (int)(32 / sizeof(T))
#define TILE_COLUMNS 4

static void NAME(add_multiple)(int n, T factor, const T *restrict x, T *restrict y) {
    for (int i = 0; i < n; i++) y[i] += factor * x[i];
}

static int NAME(dot)(int conjugate, int n, void *first, void *second, void *result) {
#pragma clang fp reassociate(on)
    T *x = first, *y = second, sum = 0;
    if (conjugate && sizeof(T) > sizeof(REAL)) {
        for (int i = 0; i < n; i++) sum += (2 * __real__ x[i] - x[i]) * y[i];
    } else {
        for (int i = 0; i < n; i++) sum += x[i] * y[i];
    }
    *(T *)result = sum;
    return 0;
}

static int NAME(norm)(int n, void *vector, int stride, void *result) {
    T *x = vector;
    double sum = 0;
    for (int i = 0; i < n; i++) {
        double real = __real__ x[i * stride], imaginary = __imag__ x[i * stride];
        sum += real * real + imaginary * imaginary;
    }
    double norm = __builtin_sqrt(sum);
    /* The squares may have overflowed or underflowed. */
    if (!(1e-280 < sum && sum < 1e300)) {
        norm = 0;
        for (int i = 0; i < n; i++) norm = hypot(norm, hypot(__real__ x[i * stride], __imag__ x[i * stride]));
    }
    *(REAL *)result = norm;
    return 0;
}

static int NAME(multiply_vector)(int transpose, int m, int n, void *matrix, int lda, void *vector, void *result) {
    T *a = matrix, *x = vector, *y = result;
    if (!transpose) memset(y, 0, m * sizeof(T));
    for (int j = 0; j < n; j++) {
        if (transpose) NAME(dot)(false, m, a + j * lda, x, y + j);
        else NAME(add_multiple)(m, x[j], a + j * lda, y);
    }
    return 0;
}

/* Each tile of the result stays in registers while a packed strip of A and a few columns of B pass through. */
static int NAME(multiply_matrices)(int transpose_a, int transpose_b, int m, int n, int k, void *left, int lda,
                                   void *right, int ldb, void *result, int ldc) {
    enum { DEPTH = 256 };
    T *a = left, *b = right, *c = result, strip[DEPTH][TILE_ROWS];
    int a_row = transpose_a ? lda : 1, a_column = transpose_a ? 1 : lda;
    int b_row = transpose_b ? ldb : 1, b_column = transpose_b ? 1 : ldb;
    for (int j = 0; j < n; j++) memset(c + j * ldc, 0, m * sizeof(T));
    for (int start = 0; start < k; start += DEPTH) {
        int depth = k - start < DEPTH ? k - start : DEPTH;
        for (int top = 0; top < m; top += TILE_ROWS) {
            int rows = m - top < TILE_ROWS ? m - top : TILE_ROWS;
            for (int p = 0; p < depth; p++) {
                for (int i = 0; i < TILE_ROWS; i++) strip[p][i] = i < rows ? a[(top + i) * a_row + (start + p) * a_column] : 0;
            }
            for (int first = 0; first < n; first += TILE_COLUMNS) {
                int columns = n - first < TILE_COLUMNS ? n - first : TILE_COLUMNS;
                T tile[TILE_COLUMNS][TILE_ROWS] = {0}, *column[TILE_COLUMNS];
                for (int j = 0; j < TILE_COLUMNS; j++) column[j] = b + start * b_row + (first + (j < columns ? j : 0)) * b_column;
                for (int p = 0; p < depth; p++) {
#pragma clang loop unroll(full)
                    for (int j = 0; j < TILE_COLUMNS; j++) {
#pragma clang loop unroll(full)
                        for (int i = 0; i < TILE_ROWS; i++) tile[j][i] += strip[p][i] * column[j][p * b_row];
                    }
                }
                T sums[TILE_COLUMNS][TILE_ROWS];
                memcpy(sums, tile, sizeof sums);
                for (int j = 0; j < columns; j++) {
                    for (int i = 0; i < rows; i++) c[top + i + (first + j) * ldc] += sums[j][i];
                }
            }
        }
    }
    return 0;
}

/* LU with partial pivoting. `pivots` count from 1, and so does the result, which is the first zero pivot or else 0. */
static int NAME(factorize)(int n, void *matrix, int lda, int *pivots) {
    T *a = matrix;
    int status = 0;
    for (int k = 0; k < n; k++) {
        T *column = a + k * lda;
        int pivot = k;
        double largest = -1;
        for (int i = k; i < n; i++) {
            double magnitude = fabs(__real__ column[i]) + fabs(__imag__ column[i]);
            if (magnitude > largest) largest = magnitude, pivot = i;
        }
        pivots[k] = pivot + 1;
        if (!largest) {
            if (!status) status = k + 1;
            continue;
        }
        for (int j = 0; j < n; j++) {
            T held = a[k + j * lda];
            a[k + j * lda] = a[pivot + j * lda];
            a[pivot + j * lda] = held;
        }
        T reciprocal = 1 / column[k];
        for (int i = k + 1; i < n; i++) column[i] *= reciprocal;
        for (int j = k + 1; j < n; j++) NAME(add_multiple)(n - k - 1, -a[k + j * lda], column + k + 1, a + j * lda + k + 1);
    }
    return status;
}

/* Solve for `count` right-hand sides in place, given the result of `factorize`. */
static int NAME(substitute)(int n, int count, void *factors, int lda, int *pivots, void *sides, int ldb) {
    T *a = factors;
    for (T *x = sides; count--; x += ldb) {
        for (int k = 0; k < n; k++) {
            T held = x[k];
            x[k] = x[pivots[k] - 1];
            x[pivots[k] - 1] = held;
        }
        for (int k = 0; k < n; k++) NAME(add_multiple)(n - k - 1, -x[k], a + k * lda + k + 1, x + k + 1);
        for (int k = n - 1; k >= 0; k--) NAME(add_multiple)(k, -(x[k] /= a[k + k * lda]), a + k * lda, x);
    }
    return 0;
}

static int NAME(invert)(int n, void *factors, int lda, int *pivots) {
    T *inverse = NRT_Allocate((uint64_t)n * n * sizeof(T));
    if (!inverse) {
        PyErr_NoMemory();
        return 0;
    }
    memset(inverse, 0, n * n * sizeof(T));
    for (int k = 0; k < n; k++) inverse[k + k * n] = 1;
    NAME(substitute)(n, n, factors, lda, pivots, inverse, n);
    for (int j = 0; j < n; j++) memcpy((T *)factors + j * lda, inverse + j * n, n * sizeof(T));
    NRT_Free(inverse);
    return 0;
}

#undef T
#undef REAL
#undef NAME

#endif
