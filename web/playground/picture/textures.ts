/** A test card for each sampler of a program. */

const GL = WebGL2RenderingContext;

const SIZE = 256;

const TARGETS = new Map<number, number>([
  [GL.SAMPLER_2D, GL.TEXTURE_2D],
  [GL.SAMPLER_CUBE, GL.TEXTURE_CUBE_MAP],
  [GL.SAMPLER_3D, GL.TEXTURE_3D],
  [GL.SAMPLER_2D_ARRAY, GL.TEXTURE_2D_ARRAY],
]);

/** Checks over a wash of colour, which show both where a texture is read and how it is filtered. */
function testCard(): Uint8Array {
  const texels = new Uint8Array(4 * SIZE * SIZE);
  for (let y = 0; y < SIZE; y++) {
    for (let x = 0; x < SIZE; x++) {
      const isPaper = ((x ^ y) & 32) === 0;
      texels.set(isPaper ? [247, 240, 222, 255] : [60 + 0.72 * x, 130, 60 + 0.5 * y, 255], 4 * (y * SIZE + x));
    }
  }
  return texels;
}

/** Puts a texture of each kind on a unit of its own, which all the samplers of that kind share. */
export function createTextures(gl: WebGL2RenderingContext): void {
  const texels = testCard();
  const format = [GL.RGBA, GL.UNSIGNED_BYTE, texels] as const;
  for (const [unit, target] of [...TARGETS.values()].entries()) {
    gl.activeTexture(GL.TEXTURE0 + unit);
    gl.bindTexture(target, gl.createTexture());
    if (target === GL.TEXTURE_2D) {
      gl.texImage2D(target, 0, GL.RGBA8, SIZE, SIZE, 0, ...format);
    } else if (target === GL.TEXTURE_CUBE_MAP) {
      for (let face = 0; face < 6; face++) gl.texImage2D(GL.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL.RGBA8, SIZE, SIZE, 0, ...format);
    } else {
      gl.texImage3D(target, 0, GL.RGBA8, SIZE, SIZE, 1, 0, ...format);
    }
    gl.generateMipmap(target);
  }
}

/** Points a sampler at its texture, and tells whether there is one of its kind. */
export function bindSampler(gl: WebGL2RenderingContext, program: WebGLProgram, { name, type, size }: WebGLActiveInfo): boolean {
  const unit = [...TARGETS.keys()].indexOf(type);
  if (unit >= 0) gl.uniform1iv(gl.getUniformLocation(program, name), Array(size).fill(unit));
  return unit >= 0;
}
