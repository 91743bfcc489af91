"""Just enough of EGL and OpenGL, through ctypes, to draw without a window."""

import ctypes as c
import struct
from collections.abc import Callable

egl = c.CDLL("libEGL.so.1")
for name in ("eglGetProcAddress", "eglGetPlatformDisplay", "eglCreateContext"):
    getattr(egl, name).restype = c.c_void_p

SIZE = 4
VERTEX, FRAGMENT, COMPUTE = 0x8B31, 0x8B30, 0x91B9
STAGES = {"vert": VERTEX, "frag": FRAGMENT, "comp": COMPUTE, "geom": 0x8DD9, "tesc": 0x8E88, "tese": 0x8E87}
UNIFORM_BUFFER, STORAGE_BUFFER = 0x8A11, 0x90D2
NEAREST, LINEAR = 0x2600, 0x2601
ARRAY_BUFFER, TEXTURE_2D, FRAMEBUFFER = 0x8892, 0x0DE1, 0x8D40
RGBA, UNSIGNED_BYTE, UNSIGNED_SHORT, FLOAT = 0x1908, 0x1401, 0x1403, 0x1406


class Context:
    """A current context that draws into SIZE by SIZE pixels. `context.Name(...)` calls `glName`."""

    def __init__(self, es: bool):
        self.display = c.c_void_p(egl.eglGetPlatformDisplay(0x31DD, None, None))  # The surfaceless platform.
        if not egl.eglInitialize(self.display, None, None):
            raise RuntimeError("EGL has no surfaceless display")
        egl.eglBindAPI(0x30A0 if es else 0x30A2)
        # Major version 3, and for desktop OpenGL the compatibility profile, which also takes GLSL 1.20.
        attributes = [0x3098, 3, 0x3038] if es else [0x3098, 4, 0x30FB, 5, 0x30FD, 2, 0x3038]
        self.context = c.c_void_p(
            egl.eglCreateContext(self.display, None, None, (c.c_int * len(attributes))(*attributes))
        )
        self.make_current()
        self.BindFramebuffer(FRAMEBUFFER, self.new("Framebuffers"))
        self.FramebufferTexture2D(FRAMEBUFFER, 0x8CE0, TEXTURE_2D, self.texture(15, SIZE, SIZE, None), 0)
        self.BindVertexArray(self.new("VertexArrays"))
        self.Viewport(0, 0, SIZE, SIZE)

    def __getattr__(self, name: str) -> Callable[..., int]:
        return c.CFUNCTYPE(c.c_int)(egl.eglGetProcAddress(f"gl{name}".encode()))

    def make_current(self) -> None:
        if not self.context or not egl.eglMakeCurrent(self.display, None, None, self.context):
            raise RuntimeError("EGL made no context")

    def close(self) -> None:
        error = self.GetError()
        egl.eglMakeCurrent(self.display, None, None, None)
        egl.eglDestroyContext(self.display, self.context)
        if error:
            raise RuntimeError(f"OpenGL error {error:#x}")

    def new(self, kind: str) -> int:
        handle = c.c_uint()
        getattr(self, f"Gen{kind}")(1, c.byref(handle))
        return handle.value

    def compile(self, stage: int, source: str) -> int:
        log, compiled = c.create_string_buffer(4096), c.c_int()
        shader = self.CreateShader(stage)
        self.ShaderSource(shader, 1, c.byref(c.c_char_p(source.encode())), None)
        self.CompileShader(shader)
        self.GetShaderiv(shader, 0x8B81, c.byref(compiled))
        if not compiled:
            self.GetShaderInfoLog(shader, len(log), None, log)
            raise RuntimeError(f"{log.value.decode()}\n{source}")
        return shader

    def use(self, sources: dict[int, str]) -> None:
        self.program = self.CreateProgram()
        log, linked = c.create_string_buffer(4096), c.c_int()
        for stage, source in sources.items():
            self.AttachShader(self.program, self.compile(stage, source))
        self.LinkProgram(self.program)
        self.GetProgramiv(self.program, 0x8B82, c.byref(linked))
        if not linked:
            self.GetProgramInfoLog(self.program, len(log), None, log)
            raise RuntimeError(log.value.decode())
        self.UseProgram(self.program)

    def uniform(self, name: str) -> int:
        location = self.GetUniformLocation(self.program, name.encode())
        if location < 0:
            raise RuntimeError(f"there is no uniform {name}")
        return location

    def uniform_blocks(self) -> list[str]:
        """The names of the program's active blocks, without the index that one of an array has."""
        count, name = c.c_int(), c.create_string_buffer(256)
        self.GetProgramiv(self.program, 0x8A36, c.byref(count))
        names = []
        for index in range(count.value):
            self.GetActiveUniformBlockName(self.program, index, len(name), None, name)
            names.append(name.value.decode().split("[")[0])
        return names

    def buffer(self, target: int, data: bytes, slot: int | None = None) -> None:
        handle = self.new("Buffers")
        self.BindBuffer(target, handle)
        self.BufferData(target, c.c_ssize_t(len(data)), data, 0x88E8)
        if slot is not None:
            self.BindBufferBase(target, slot, handle)

    def words(self, target: int, count: int) -> list[int]:
        self.MemoryBarrier(-1)
        mapper = c.CFUNCTYPE(c.c_void_p)(egl.eglGetProcAddress(b"glMapBufferRange"))
        return list(
            struct.unpack(
                f"<{count}i", c.string_at(mapper(target, c.c_ssize_t(0), c.c_ssize_t(4 * count), 1), 4 * count)
            )
        )

    def texture(
        self, unit: int, width: int, height: int, texels: bytes | None, filtering: int = NEAREST, depth: bool = False
    ) -> int:
        handle = self.new("Textures")
        self.ActiveTexture(0x84C0 + unit)
        self.BindTexture(TEXTURE_2D, handle)
        stored, given, scalar = (0x81A5, 0x1902, UNSIGNED_SHORT) if depth else (0x8058, RGBA, UNSIGNED_BYTE)
        self.TexImage2D(TEXTURE_2D, 0, stored, width, height, 0, given, scalar, texels)
        # Both filters, clamping in both directions, and for depths a comparison by "less or equal".
        settings = {0x2800: filtering, 0x2801: filtering, 0x2802: 0x812F, 0x2803: 0x812F} | (
            {0x884C: 0x884E} if depth else {}
        )
        for setting, value in settings.items():
            self.TexParameteri(TEXTURE_2D, setting, value)
        return handle

    def draw(self, attribute: str, patches: bool = False) -> list[list[tuple[int, ...]]]:
        """Draws a triangle that covers the viewport, and gives the rows of pixels from the bottom."""
        location = self.GetAttribLocation(self.program, attribute.encode())
        self.buffer(ARRAY_BUFFER, struct.pack("<6f", -1, -1, 3, -1, -1, 3))
        self.VertexAttribPointer(location, 2, FLOAT, 0, 0, None)
        self.EnableVertexAttribArray(location)
        self.Clear(0x4000)
        self.DrawArrays(0xE if patches else 4, 0, 3)
        pixels = c.create_string_buffer(4 * SIZE * SIZE)
        self.ReadPixels(0, 0, SIZE, SIZE, RGBA, UNSIGNED_BYTE, pixels)
        return [[tuple(pixels.raw[4 * (y * SIZE + x) :][:4]) for x in range(SIZE)] for y in range(SIZE)]
