/* The helper functions that Numba's generated code calls. linker.py takes excerpts.h from Numba's own sources. */

#define NUMBA_SOURCE
#include "cext/cext.h"

#define NPY_MAXDIMS 64
#define M_PI 3.14159265358979323846
typedef uint32_t Py_UCS4;
typedef struct { double real, imag; } Py_complex;

double exp(double), ldexp(double, int), frexp(double, int *);
double tgamma(double), lgamma(double), erf(double), erfc(double), nextafter(double, double);
double pow(double, double), atan2(double, double), sin(double), cos(double);
float nextafterf(float, float);

#define numba_gettyperecord get_type_record
#include "excerpts.h"
#undef numba_gettyperecord

/* Numba declares this with a result, and in WebAssembly the types must match. */
int numba_gettyperecord(Py_UCS4 code, int *upper, int *lower, int *title, void *decimal, void *digit, void *flags) {
    get_type_record(code, upper, lower, title, decimal, digit, flags);
    return 0;
}

rnd_state_t *livefig_random_states;

void livefig_seed_random_states(rnd_state_t *states, uint32_t seed) {
    livefig_random_states = states;
    for (int index = 0; index < 3; index++) {
        if (!states[index].is_initialized) numba_rnd_init(states + index, seed + index);
    }
}

/* The host's secret for hashing strings is random too, so no result may depend on it. */
const uint64_t _numba_hashsecret_djbx33a_suffix = 1, _numba_hashsecret_siphash_k0 = 2, _numba_hashsecret_siphash_k1 = 3;

#define DEFINE_UNARY(name, function) \
    double numba_##name(double x) { return function(x); } \
    float numba_##name##f(float x) { return function(x); }

DEFINE_UNARY(gamma, tgamma)
DEFINE_UNARY(lgamma, lgamma)
DEFINE_UNARY(erf, erf)
DEFINE_UNARY(erfc, erfc)

double numba_ldexp(double x, int exponent) { return ldexp(x, exponent); }
float numba_ldexpf(float x, int exponent) { return ldexp(x, exponent); }
double numba_frexp(double x, int *exponent) { return *exponent = 0, __builtin_isfinite(x) ? frexp(x, exponent) : x; }
float numba_frexpf(float x, int *exponent) { return numba_frexp(x, exponent); }
double numba_nextafter(double x, double y) { return nextafter(x, y); }
float numba_nextafterf(float x, float y) { return nextafterf(x, y); }

void numba_cpow(Py_complex *base, Py_complex *exponent, Py_complex *out) {
    double modulus = hypot(base->real, base->imag), argument = atan2(base->imag, base->real);
    if (!exponent->real && !exponent->imag) {
        *out = (Py_complex){1, 0};
    } else if (!modulus) {
        out->real = out->imag = exponent->imag || exponent->real < 0 ? __builtin_nan("") : 0;
    } else {
        double length = pow(modulus, exponent->real), phase = argument * exponent->real;
        if (exponent->imag) length *= exp(-argument * exponent->imag), phase += exponent->imag * log(modulus);
        *out = (Py_complex){length * cos(phase), length * sin(phase)};
    }
}

void numba_cpowf(float *base, float *exponent, float *out) {
    Py_complex result;
    numba_cpow(&(Py_complex){base[0], base[1]}, &(Py_complex){exponent[0], exponent[1]}, &result);
    out[0] = result.real, out[1] = result.imag;
}

/* Numba calls these around the fatal error that follows a failed BLAS call. Those in linalg.c never fail. */
void numba_gil_ensure(void *state) {}
void Py_FatalError(const char *message) { __builtin_trap(); }
int numba_fatal_error(void) { __builtin_trap(); }
