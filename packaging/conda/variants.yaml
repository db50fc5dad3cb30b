# An environment has the headers of one LLVM, so each version is a package of its own.
llvm: ["19", "20", "21", "22"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.17"]
