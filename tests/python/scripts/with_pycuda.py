import sys

import numpy as np
import pycuda.autoinit  # noqa: F401
import pycuda.driver as driver
from pycuda.compiler import SourceModule

twice = SourceModule("""
__global__ void twice(double* values) {
  double value = values[threadIdx.x];  // planted
  if (value != 0) values[threadIdx.x] = 2 * value;
}
""").get_function("twice")

values = np.arange(64.0)
twice(driver.InOut(values), block=({"correct": 64, "planted": 65}[sys.argv[1]], 1, 1))
assert (values == 2 * np.arange(64)).all()
