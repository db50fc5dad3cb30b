"""Prints the module of limits.test."""

READ = "%v = load i32, ptr %p0\nstore volatile i32 %v, ptr @sink"


def define(head, *lines):
    print(f"define {head} {{", *lines, "}", sep="\n")


def returns(count):
    cases = " ".join(f"i32 {way}, label %way{way}" for way in range(1, count))
    ways = [f"way{way}:\nret void" for way in range(count)]
    define(f"internal void @returns{count}(ptr %p0, i32 %x)", READ, f"switch i32 %x, label %way0 [{cases}]", *ways)
    return f"call void @returns{count}(ptr %a, i32 %x)"


def pointers(name, count, others):
    parameters = ", ".join(f"ptr %p{position}" for position in range(count))
    define(f"internal void @{name}{count}({parameters})", READ, READ.replace("%v", "%w"), "ret void")
    return f"call void @{name}{count}(ptr %a{f', ptr {others}' * (count - 1)})"


def caller(name, within, beyond):
    define(f"void @{name}(i32 %x)", "%a = alloca i32\n%b = alloca i32", within, beyond.replace("%a", "%b"), "ret void")


def lifetimes(count):
    objects = [f"%a{number}" for number in range(count)]
    define(
        "void @lifetimes(i1 %c)",
        *(f"{name} = alloca i32\ncall void @llvm.lifetime.start.p0(i64 4, ptr {name})" for name in objects),
        *(
            f"br i1 %c, label %side{n}, label %join{n}\nside{n}:\nfence seq_cst\nbr label %join{n}\njoin{n}:"
            for n in range(8)
        ),
        *(f"call void @read(ptr {name})" for name in objects),
        "ret void",
    )


def loops(count):
    bodies = [
        f"""br label %before{n}
        before{n}:
        br label %loop{n}
        loop{n}:
        %i{n} = phi i32 [0, %before{n}], [%next{n}, %loop{n}]
        %p{n} = getelementptr inbounds i32, ptr %a, i32 %i{n}
        store volatile i32 0, ptr %p{n}
        %next{n} = add i32 %i{n}, 1
        %done{n} = icmp eq i32 %next{n}, 3
        br i1 %done{n}, label %exit{n}, label %loop{n}
        exit{n}:"""
        for n in range(count)
    ]
    define("void @loops()", "%a = alloca [3 x i32]", *bodies, "ret void")


print('target triple = "nvptx64-nvidia-cuda"\n@sink = global i32 0')
define("void @read(ptr %p0)", READ, "ret void")
caller("returns", returns(16), returns(17))
caller("parameters", pointers("parameters", 256, "null"), pointers("parameters", 257, "null"))
caller("parts", pointers("parts", 32, "%a"), pointers("parts", 33, "%a"))
lifetimes(150)
loops(4 * 32 + 2)
