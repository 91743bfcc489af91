/** The worker that draws, so that typing waits neither for the driver's compiler nor for a slow shader. */

import { expose, transfer } from "comlink";

import type { Scene } from "./scene.js";
import { bindSampler, createTextures } from "./textures.js";
import { type Control, HEIGHT, Member, type Moment, WIDTH } from "./uniforms.js";

export interface Frame {
  image: ImageBitmap;
  controls: Control[];
}

interface Program {
  scene: Scene;
  handle: WebGLProgram;
  members: Member[];
  blocks: { buffer: WebGLBuffer; bytes: DataView }[];
}

const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
const context = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
if (context) createTextures(context);
let current: Program | undefined;

function link(gl: WebGL2RenderingContext, { vertex, fragment }: Scene): WebGLProgram {
  const program = gl.createProgram();
  let log = "";
  for (const [kind, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]] as const) {
    const shader = gl.createShader(kind) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    log += gl.getShaderInfoLog(shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(log || (gl.getProgramInfoLog(program) ?? ""));
  return program;
}

function load(gl: WebGL2RenderingContext, scene: Scene): Program {
  const handle = link(gl, scene);
  gl.useProgram(handle);
  const program: Program = { scene, handle, members: [], blocks: [] };
  for (let block = 0; block < gl.getProgramParameter(handle, gl.ACTIVE_UNIFORM_BLOCKS); block++) {
    const size = gl.getActiveUniformBlockParameter(handle, block, gl.UNIFORM_BLOCK_DATA_SIZE);
    gl.uniformBlockBinding(handle, block, block);
    program.blocks.push({ buffer: gl.createBuffer(), bytes: new DataView(new ArrayBuffer(size)) });
  }
  for (let index = 0; index < gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS); index++) {
    const info = gl.getActiveUniform(handle, index) as WebGLActiveInfo;
    const isInBlock = gl.getActiveUniforms(handle, [index], gl.UNIFORM_BLOCK_INDEX)[0] >= 0;
    if (isInBlock) program.members.push(new Member(gl, handle, index, info));
    else if (!bindSampler(gl, handle, info)) throw new Error(`the page has nothing of the type of \`${info.name}\` to give it`);
  }
  return program;
}

function draw(scene: Scene, moment: Moment): Frame {
  const gl = context;
  if (!gl) throw new Error("this browser has no WebGL 2");
  if (current?.scene.fragment !== scene.fragment || current.scene.vertex !== scene.vertex) {
    for (const { buffer } of current?.blocks ?? []) gl.deleteBuffer(buffer);
    gl.deleteProgram(current?.handle ?? null);
    current = load(gl, scene);
  }

  for (const member of current.members) member.write(current.blocks[member.block].bytes, moment);
  for (const [block, { buffer, bytes }] of current.blocks.entries()) {
    gl.bindBufferBase(gl.UNIFORM_BUFFER, block, buffer);
    gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.DYNAMIC_DRAW);
  }
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  // Reading a pixel waits for the drawing, so that the frames of a slow shader do not pile up.
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  if (gl.isContextLost()) throw new Error("the browser stopped it, perhaps because it ran too long");
  if (gl.getError() !== gl.NO_ERROR) throw new Error("it must write a colour of floats to location 0");

  const image = canvas.transferToImageBitmap();
  return transfer({ image, controls: current.members.map((member) => member.control) }, [image]);
}

const api = { draw };

export type PainterApi = typeof api;

expose(api);
