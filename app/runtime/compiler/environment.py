"""Sets Numba up for WebAssembly. Only the compiler's entry points import this, as it affects child processes too."""

import os
import sys

if "numba" in sys.modules:
    raise ImportError("Numba is already set up for the host: the kernel compiler needs a process of its own")

# Numba must hand over IR that it has not yet shaped for the host's processor. It reads these when first imported.
os.environ.update(
    NUMBA_OPT="0",
    NUMBA_LOOP_VECTORIZE="0",
    NUMBA_SLP_VECTORIZE="0",
    NUMBA_CPU_NAME="generic",
    NUMBA_CPU_FEATURES="",
    NUMBA_DISABLE_JIT="0",
)
os.environ.pop("NUMBA_BOUNDSCHECK", None)
