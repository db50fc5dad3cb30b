# make FERRULE=/usr/lib/libferrule.so CC=clang-22
CFLAGS = -O2 -flto "-fpass-plugin=$(FERRULE)"
# Only LTO needs the plugin in the link.
LDFLAGS = -O2 -flto -fuse-ld=lld "-Wl,--load-pass-plugin=$(FERRULE)"
VPATH = ../project

main: main.o words.o
