"""How many threads matrix products may use."""

import os

_VARIABLES = "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


def use_one_thread() -> None:
    """Best called before NumPy is imported: Apple's library can be limited only by its variable."""
    from threadpoolctl import threadpool_limits

    os.environ.update(dict.fromkeys(_VARIABLES, "1"))  # for libraries that load later, as SciPy's own does
    threadpool_limits(1)
