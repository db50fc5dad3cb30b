"""NVIDIA's own compiler, from conda-forge. It is a library, and needs no GPU."""

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from functools import cache
from pathlib import Path

import packages
from tools import ToolFailed


@cache
def library() -> ctypes.CDLL:
    folder = packages.conda("nvrtc-12.8", "cuda-version=12.8", "cuda-nvrtc")
    return ctypes.CDLL(str(folder / "lib/libnvrtc.so.12"))


def call(function: str, *arguments: object) -> None:
    if status := getattr(library(), function)(*arguments):
        raise ToolFailed(f"{function} failed with error {status}")


def version() -> str:
    major, minor = c_int(), c_int()
    call("nvrtcVersion", byref(major), byref(minor))
    return f"{major.value}.{minor.value}"


def text_of(program: c_void_p, getter: str) -> str:
    size = c_size_t()
    call(f"{getter}Size", program, byref(size))
    text = ctypes.create_string_buffer(size.value)
    call(getter, program, text)
    return text.value.decode()


def compile_to_ptx(source: Path, options: Sequence[str]) -> str:
    program, words = c_void_p(), (c_char_p * len(options))(*(option.encode() for option in options))
    call("nvrtcCreateProgram", byref(program), source.read_bytes(), source.name.encode(), 0, None, None)
    try:
        if library().nvrtcCompileProgram(program, len(words), words):
            raise ToolFailed(f"NVRTC fails on {source}: {text_of(program, 'nvrtcGetProgramLog')[:2000]}")
        return text_of(program, "nvrtcGetPTX")
    finally:
        call("nvrtcDestroyProgram", byref(program))
