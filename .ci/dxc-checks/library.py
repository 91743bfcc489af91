"""Makes the same calls into DXC's library and into ours, and compares what comes back.

usage: library.py OUR_LIBRARY
"""

import ctypes
import difflib
import os
import re
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_size_t, c_uint32, c_void_p, c_wchar_p
from pathlib import Path

import behaviour
import dxil

NAMES = {
    "Compiler": "73e22d93e6ce47f3b5bff0664f39c1b0",
    "Utils": "6245d6af66e048fd80b44d271796748c",
    "Container": "b9f5448955b8400cba3a1675e4728b91",
    "IUnknown": "0000000000000000c000000000000046",
    "IDxcCompiler3": "228b46875a6a4730900c9702b2203f54",
    "IDxcCompiler2": "a005a9d9b8bb4594b5c90e633bec4d37",
    "IDxcVersionInfo": "b04f5b5020594f12a8ffa1e0cde1cc7e",
    "IDxcUtils": "4605c4cb2019492aada465f20bb7d67f",
    "IDxcLibrary": "e5204dc7d18c4c3cbdfb851673980fe7",
    "IDxcResult": "58346cdadde7449794616f87af5e0659",
    "IDxcBlob": "8ba5fb08519540e2ac580d989c3a0102",
    "IDxcBlobUtf8": "3da636c9ba714024a30130cbf125305b",
    "IDxcBlobWide": "a3f84eab0faa497ea39cee6ed60b2d84",
    "IDxcContainerReflection": "d2c21b2683504bdc976a331ce6f4c54c",
    "ID3D12ShaderReflection": "5a58797da72c478d8ba2efc6b0efe88e",
}
#: Only DXC's library is asked for these.
JUDGES = {
    "PdbUtils": "54621dfbf2ce457eae8cec355faeec7c",
    "IDxcPdbUtils": "e6c9647e9d6a4c3bb94c524b5a6c343d",
    "Optimizer": "ae2cd79fcc22453f9b6bb124e7a5204c",
    "IDxcOptimizer": "25740e2e9cba401b91194fb42f39f270",
}
ID = {name: uuid.UUID(digits).bytes_le for name, digits in (NAMES | JUDGES).items()}
OBJECT, MESSAGES, DATABASE, HASH, PREPROCESSED, REFLECTION, ROOT_SIGNATURE = 1, 2, 3, 4, 6, 8, 9
UTF8, UTF16, UTF32 = 65001, 1200, 12000

SHADER = """#include "near/first.h"
#include <far.h>
#include "near\\first.h"
RWBuffer<uint> result : register(u0);
[RootSignature("DescriptorTable(UAV(u0))")] [numthreads(1, 1, 1)] void main() { result[0] = BESIDE + FAR; }
"""
FILES = {
    "shaders/main.hlsl": SHADER,
    "shaders/near/first.h": '#pragma once\n#include "beside_the_source.h"\n',
    "shaders/beside_the_source.h": "#define BESIDE 40\n",
    "headers/far.h": "#define FAR 2\n",
}
REFLECTED = b"""struct Light { float3 at; uint kind; };
cbuffer Scene { float4x4 view; Light lights[2]; min16float gain; int2 size; };
Texture2D<min16float4> paint; RWStructuredBuffer<Light> result;
[numthreads(1, 1, 1)] void main() { result[0].at = mul(view, paint[size] * gain).xyz + lights[1].at; }"""
STEPPED = b"""struct Ray { float3 at; bool is_live; double reach; float2x3 frame; };
RWBuffer<float> result;
float advance(inout Ray ray, float step) {
  ray.at.y += step;
  return ray.at.y;
}
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  Ray ray = (Ray)0;
  float steps[3] = { result[0], 2, 3 };
  ray.at.y = result[1];
  result[2] = advance(ray, steps[id]) * GAIN;
}"""
ARGUMENTS = ["shaders/main.hlsl", "-T", "cs_6_0", "-I", "headers"]


class Buffer(ctypes.Structure):
    _fields_ = (("data", c_char_p), ("size", c_size_t), ("code_page", c_uint32))


class Description(ctypes.Structure):
    """Has room for any of Direct3D's that start with a name."""

    _fields_ = (("name", c_char_p), ("numbers", c_uint32 * 32))


def call(target: c_void_p, place: int, *arguments: object, returns: type = c_uint32) -> int:
    table = ctypes.cast(target, POINTER(POINTER(c_void_p))).contents
    return int(ctypes.CFUNCTYPE(returns)(table[place])(target, *arguments))


def get(target: c_void_p, place: int, *arguments: object) -> c_void_p:
    """Calls a method whose last parameter receives an object, and gives null if it fails."""
    received = c_void_p()
    return c_void_p() if call(target, place, *arguments, byref(received)) else received


def number(target: c_void_p, place: int, *arguments: object) -> str:
    received = c_uint32()
    status = call(target, place, *arguments, byref(received))
    return f"fails with {status:#x}" if status else f"{received.value:#x}"


def contents(blob: c_void_p) -> bytes:
    return ctypes.string_at(call(blob, 3, returns=c_size_t), call(blob, 4, returns=c_size_t))


def wide(words: list[str]) -> tuple[object, int]:
    return (c_wchar_p * len(words))(*words), len(words)


def string(target: c_void_p, place: int, *arguments: object) -> str:
    return ctypes.wstring_at(get(target, place, *arguments))


class Client:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.compiler, self.utils = self.create("Compiler", "IDxcCompiler3"), self.create("Utils", "IDxcUtils")
        self.files = get(self.utils, 9)
        self.asked: list[str] = []
        # An include handler of the caller's, as engines write one to learn what a shader depends on.
        self.methods = [
            *(ctypes.CFUNCTYPE(c_uint32)(lambda status=status: status) for status in (0x80004002, 1, 1)),
            ctypes.CFUNCTYPE(c_uint32, c_void_p, c_wchar_p, c_void_p)(self.load_source),
        ]
        self.handler = ctypes.pointer((c_void_p * 4)(*(ctypes.cast(method, c_void_p) for method in self.methods)))

    def create(self, kind: str, interface: str) -> c_void_p:
        made = c_void_p()
        self.library.DxcCreateInstance(ID[kind], ID[interface], byref(made))
        return made

    def load_source(self, _: int, path: str, out: int) -> int:
        status = call(self.files, 3, c_wchar_p(path), c_void_p(out))
        if not status:
            self.asked.append(path)
        return status

    def compile(self, source: bytes, words: list[str], code_page: int = 0) -> c_void_p:
        buffer = Buffer(source, len(source), code_page)
        return get(self.compiler, 3, byref(buffer), *wide(words), byref(self.handler), ID["IDxcResult"])

    def objects(self) -> Iterator[object]:
        for name in NAMES:
            yield (
                name,
                bool(get(self.compiler, 0, ID[name])),
                bool(get(self.utils, 0, ID[name])),
                bool(self.create(name, "IUnknown")),
            )
        version, major = get(self.compiler, 0, ID["IDxcVersionInfo"]), c_uint32()
        yield "version", number(version, 3, byref(major)), major.value
        fresh = self.create("Utils", "IDxcUtils")
        yield "counts", call(fresh, 1), call(fresh, 2), call(fresh, 2)

    def blobs(self) -> Iterator[object]:
        for encoding, code_page in (("utf-8", UTF8), ("utf-32-le", UTF32), ("utf-8-sig", 0)):
            data = "größe".encode(encoding)
            for place in (4, 6):
                blob = get(self.utils, place, data, len(data), code_page)
                narrow, long = get(self.utils, 10, blob), get(self.utils, 11, blob)
                yield encoding, contents(narrow), call(narrow, 7), contents(long), call(long, 7)
        blob = get(self.utils, 6, b"0123456789", 10, 0)
        yield "part", contents(get(self.utils, 3, blob, 2, 3)), bool(get(self.utils, 3, blob, 8, 3))
        yield "file", contents(get(self.utils, 7, c_wchar_p("headers/far.h"), None))
        yield "no file", number(self.utils, 7, c_wchar_p("missing.h"), None)

    def arguments(self) -> Iterator[object]:
        defines = (c_wchar_p * 4)("A", "1", "B", None)
        built = get(self.utils, 14, *map(c_wchar_p, ("a.hlsl", "main", "cs_6_0")), *wide(["-Zpr"]), defines, 2)
        call(built, 6, (c_char_p * 1)(b"-WX"), 1)
        yield ctypes.cast(call(built, 3, returns=c_size_t), POINTER(c_wchar_p))[: call(built, 4)]

    def results(self) -> Iterator[object]:
        for extra in ([], ["-Qstrip_rootsignature"], ["-spirv"], ["-DFAR=?", "-WX"], ["-novelty"], ["-Fh", "a.h"]):
            self.asked.clear()
            result = self.compile(SHADER.encode(), ARGUMENTS + extra)
            kinds = [kind for kind in (OBJECT, MESSAGES, ROOT_SIGNATURE) if call(result, 6, kind) & 0xFF]
            yield extra, number(result, 3), call(result, 10), kinds, self.asked
        result = self.compile(SHADER.encode(), [*ARGUMENTS, "-Fo", "a.dxil"])
        for kind in (OBJECT, MESSAGES, HASH, PREPROCESSED, REFLECTION):
            blob, name = c_void_p(), c_void_p()
            yield (
                kind,
                call(result, 7, kind, ID["IDxcBlob"], byref(blob), byref(name)),
                contents(name) if name else None,
            )
        call(result, 7, ROOT_SIGNATURE, ID["IDxcBlob"], byref(blob), None)
        yield dxil.parts(contents(blob))
        text = get(self.compile(SHADER.encode(), [*ARGUMENTS, "-P"]), 4)
        yield "preprocessed", b"=40+2;" in contents(text).replace(b" ", b"")
        for source, code_page in ((SHADER.encode("utf-32-le"), UTF32), (SHADER.encode() + b"\0", UTF8)):
            yield code_page, contents(get(self.compile(source, ARGUMENTS, code_page), 4)) == contents(get(result, 4))

    def parts(self) -> Iterator[object]:
        blob = get(self.compile(SHADER.encode(), ARGUMENTS), 4)
        container, code = self.create("Container", "IDxcContainerReflection"), contents(blob)
        yield "before loading", number(container, 4)
        yield (
            call(container, 3, blob),
            number(container, 5, 0),
            contents(get(container, 6, 0)),
            number(container, 5, 99),
        )
        for name in (b"SFI0", b"PRIV"):
            kind = int.from_bytes(name, "little")
            yield (
                number(container, 7, kind),
                number(self.utils, 12, byref(Buffer(code, len(code), 0)), kind, byref(c_void_p())),
            )

    def reflect(self, container: bytes) -> Iterator[object]:
        """The names and first few numbers that `CreateReflection` has for each resource, and each member of a buffer."""
        buffer, described = Buffer(container, len(container), 0), Description()
        reflection = get(self.utils, 13, byref(buffer), ID["ID3D12ShaderReflection"])
        for index in range(3):
            yield call(reflection, 6, index, byref(described)), described.name, described.numbers[:3]
        constants = c_void_p(call(reflection, 4, 0, returns=c_size_t))
        for index in range(4):
            member = c_void_p(call(constants, 1, index, returns=c_size_t))
            yield call(member, 0, byref(described)), described.name, described.numbers[:3]

    def databases(self) -> Iterator[object]:
        for extra in ([], ["-Qembed_debug"], ["-Qstrip_debug"], ["-Zss"], ["-Fd", "a/b.pdb"], ["-Fd", "a/"]):
            result, name = self.compile(SHADER.encode(), [*ARGUMENTS, "-Zi", *extra]), c_void_p()
            status = call(result, 7, DATABASE, ID["IDxcBlob"], byref(c_void_p()), byref(name))
            parts, text = dxil.parts(contents(get(result, 4))), contents(name).decode("utf-32-le").rstrip("\0")
            named = text.encode() in parts["ILDN"], text.replace(parts["HASH"][4:].hex(), "HASH")
            yield extra, status, "ILDB" in parts, parts["HASH"][:4], named
        older, source = get(self.compiler, 0, ID["IDxcCompiler2"]), get(self.utils, 6, STEPPED, len(STEPPED), UTF8)
        chosen = *map(c_wchar_p, ("a.hlsl", "main", "cs_6_0")), *wide(["-Zi", "-DGAIN=2", "-Fd", "b.pdb"])
        name = c_void_p()
        database = get(older, 6, source, *chosen, None, 0, None, byref(c_void_p()), byref(name))
        yield "older", ctypes.wstring_at(name), contents(database)[:32]

    def debug(self, result: c_void_p) -> Iterator[object]:
        """What tools learn of STEPPED from the container and from the database in `result`."""
        database = c_void_p()
        call(result, 7, DATABASE, ID["IDxcBlob"], byref(database), None)
        container = contents(get(result, 4))
        for data in (container, contents(database)):
            reader, count = self.create("PdbUtils", "IDxcPdbUtils"), c_uint32()
            yield call(reader, 3, get(self.utils, 6, data, len(data), 0)), number(reader, 4)
            yield contents(get(reader, 5, 0)).rstrip(b"\0") == STEPPED, string(reader, 14, 0)
            yield string(reader, 15), string(reader, 16), Path(string(reader, 17)).name
            call(reader, 9, byref(count))
            yield [string(reader, 10, index) for index in range(count.value)]
            yield contents(get(reader, 18)) == dxil.parts(container)["HASH"]
            listing = contents(get(get(self.compiler, 4, byref(Buffer(data, len(data), 0)), ID["IDxcResult"]), 4))
            yield re.findall(rb"(fadd|fmul) .*; (line:\d+)", listing), sorted(set(re.findall(rb'var:"(\w+)"', listing)))
        module = dxil.parts(container)["ILDB"]
        blob, optimizer = get(self.utils, 6, module, len(module), 0), self.create("Optimizer", "IDxcOptimizer")
        yield "LLVM's verifier", call(optimizer, 5, blob, *wide(["-verify"]), byref(c_void_p()), byref(c_void_p()))

    def transcript(self) -> list[str]:
        return [
            repr(line)
            for step in (self.objects, self.blobs, self.arguments, self.results, self.parts, self.databases)
            for line in step()
        ]


def through_worker(library: str, *flags: str) -> bytes:
    """The judge's own way of calling DXC."""
    command = [sys.executable, str(Path(dxil.__file__).with_name("worker.py")), library, "compile", *ARGUMENTS, *flags]
    return subprocess.run(command, input=SHADER.encode(), stdout=subprocess.PIPE, check=True).stdout


def main() -> int:
    libraries = dxil.toolchain.find("direct3d/lib/libdxcompiler.so"), os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, text in FILES.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        clients = [Client(library) for library in libraries]
        theirs, ours = (client.transcript() for client in clients)
        # Engines and debuggers give our containers to DXC's readers.
        for client, lines in zip(clients, (theirs, ours)):
            container = contents(get(client.compile(REFLECTED, ARGUMENTS), 4))
            lines += map(repr, clients[0].reflect(container))
            flags = [*ARGUMENTS, "-E", "main", "-Zi", "-Qembed_debug", "-Qsource_in_debug_module", "-D", "GAIN=3"]
            lines += map(repr, clients[0].debug(client.compile(STEPPED, flags)))
        faults = list(difflib.unified_diff(theirs, ours, "DXC", "hachure", lineterm="", n=0))
        containers = [through_worker(library) for library in libraries]
        modules = [through_worker(library, "-spirv") for library in libraries]
    for verdict in (dxil.compare(containers[0], containers[1]), behaviour.compare(modules[0], modules[1])):
        if verdict.kind != "same":
            faults.append(f"{verdict.kind}: {verdict.detail}")
    print("\n".join(faults) or f"The library gives DXC's answers to {len(ours)} questions.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
