# The CUDA runtime that whole programs are linked against.
