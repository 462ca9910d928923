"""C and C++. Whole programs are built by gcc or clang, and run under the address and undefined-behaviour sanitizers."""
