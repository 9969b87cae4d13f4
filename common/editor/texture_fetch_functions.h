// Older versions of clang include this header, which CUDA no longer has.
