"""Times one launch of an OpenCL kernel on one thread of PoCL, which compiles it for the host and counts nothing."""

import ctypes as c
import os
import time

ALL_DEVICES = 0xFFFFFFFF
COPY_FROM_HOST = 1 << 5


def least_seconds(source, name, grid, block, buffer_floats, last_argument):
    os.environ["POCL_MAX_PTHREAD_COUNT"] = "1"
    library = c.CDLL("libOpenCL.so.1")

    def call(function, *arguments):
        if status := getattr(library, f"cl{function}")(*arguments):
            raise RuntimeError(f"cl{function} gave {status}")

    def create(what, *arguments):
        function = getattr(library, f"clCreate{what}")
        function.restype = c.c_void_p
        return c.c_void_p(function(*arguments, None))

    platform, device = c.c_void_p(), c.c_void_p()
    call("GetPlatformIDs", 1, c.byref(platform), None)
    call("GetDeviceIDs", platform, c.c_uint64(ALL_DEVICES), 1, c.byref(device), None)
    context = create("Context", None, 1, c.byref(device), None, None)
    queue = create("CommandQueue", context, device, c.c_uint64(0))
    program = create("ProgramWithSource", context, 1, c.byref(c.c_char_p(source.encode())), None)
    call("BuildProgram", program, 1, c.byref(device), b"", None, None)
    kernel = create("Kernel", program, name.encode())
    arguments = [
        create("Buffer", context, c.c_uint64(COPY_FROM_HOST), c.c_size_t(4 * n), bytes(4 * n)) for n in buffer_floats
    ]
    for place, argument in enumerate(arguments + ([c.c_int(last_argument)] if last_argument else [])):
        call("SetKernelArg", kernel, place, c.c_size_t(c.sizeof(argument)), c.byref(argument))

    sizes = [(c.c_size_t * 3)(*shape) for shape in (grid, block)]
    times = []
    for _ in range(8):
        start = time.perf_counter()
        call("EnqueueNDRangeKernel", queue, kernel, 3, None, *sizes, 0, None, None)
        call("Finish", queue)
        times.append(time.perf_counter() - start)
    return min(times)
