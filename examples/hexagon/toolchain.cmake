set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR hexagon)
set(CMAKE_C_COMPILER_TARGET hexagon-unknown-linux-musl)
set(CMAKE_C_FLAGS_INIT "-mv68 -mhvx -mhvx-length=128b -fvectorize -ffreestanding")
# There is no C library to link a test program with.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
