// Written from the table of options, by `UPDATE_EXPECT=1 cargo test`.

/** The options of the command, by their long flags in camel case. */
export interface Settings {
  /** The language of the input [default: by contents or extension]. */
  from?: "hlsl" | "glsl" | "wgsl" | "spirv" | "spvasm" | "shadertoy";
  /** The entry point, where the input does not settle it. Given as `NAME`. */
  entry?: string;
  /** vertex, fragment, compute and so on, where the input does not settle it. Given as `STAGE`. */
  stage?: string;
  /** Of several entry points that fit, take the first. */
  firstEntry?: boolean;
  /** Drop the outputs that the next stage does not read, and the code that fed them. */
  prune?: boolean;
  /** Give the entry point this name in the output. Given as `NAME`. */
  renameEntry?: string;
  /** Define a macro. Given as `NAME[=BODY]`. */
  define?: string[];
  /** Look for includes here. Given as `DIRECTORY`. */
  includeDirectory?: string[];
  /** What to optimise for [default: none]. */
  optimize?: "none" | "speed" | "size";
  /** What SPIR-V and DXIL keep for a debugger [default: none]. */
  debug?: "none" | "lines" | "full";
  /** Leave names out of SPIR-V. */
  stripNames?: boolean;
  /** Refuse SPIR-V that needs any other extension; KHR stands for all of Khronos's. Given as `EXTENSION`. */
  allowExtension?: string[];
  /** Clamp every index, texel coordinate and level. */
  robust?: boolean;
  /** Start each variable that may be read before it is written as zero. */
  zeroVariables?: boolean;
  /** Set the default of a specialization constant or override, given by id or name. Given as `CONSTANT=VALUE`. */
  specialize?: string[];
  /** Make specialization constants ordinary ones. */
  freeze?: boolean;
  /** Turn off warnings by name. */
  noWarning?: ("conversion" | "return-type" | "ignored-attributes" | "ignored-initializer" | "macro-redefined" | "extra-tokens" | "warning-directive" | "unknown-extension" | "access" | "uniformity" | "overrides" | "binding" | "image-format" | "tessellation" | "target-lacks" | "device-feature" | "undefined")[];
  /** Turn off all warnings. */
  noWarnings?: boolean;
  /** Count warnings as errors. */
  warningsAsErrors?: boolean;
  /** The year of the language [default: 2021]. */
  hlslVersion?: "2016" | "2017" | "2018" | "2021" | "202x";
  /** The shader model that the predefined macros show [default: 6.8]. Given as `MAJOR.MINOR`. */
  hlslShaderModel?: string;
  /** Whose macros, layouts and registers apply [default: direct3d for HLSL and DXIL output, vulkan for any other]. */
  hlslPlatform?: "vulkan" | "direct3d";
  /** How buffers are laid out [default: relaxed]. */
  hlslLayout?: "relaxed" | "gl" | "dx" | "scalar";
  /** Turn on behaviours, with commas between them. */
  hlsl?: ("glslang" | "library" | "16bit-types" | "row-major" | "legacy-buffer-matrix-order" | "invert-y" | "dx-position-w" | "nonzero-base-vertex" | "nonzero-base-instance" | "alphabetical-locations" | "preserve-bindings" | "flatten-resource-arrays" | "shift-implicit-bindings" | "auto-map-bindings" | "shift-by-register-class" | "combine-samplers" | "dx9" | "finite-math" | "precise" | "demote-on-discard" | "unknown-image-format" | "descriptor-heap" | "nv-ray-tracing" | "maximal-reconvergence" | "reflect" | "allow-missing-return")[];
  /** Add to the numbers of b, t, s or u registers, in one space or in all. Given as `CLASS[:SPACE]=AMOUNT`. */
  shiftRegisters?: string[];
  /** Bind a register such as t0 or t0:SPACE, or one of globals, resource-heap, sampler-heap and counter-heap. Given as `WHAT=SET:BINDING`. */
  bindRegister?: string[];
  /** The set of resources that name no register space. */
  defaultSet?: number;
  /** Read the shader as OpenGL's even where that is not plain: gather its loose uniforms, and assign bindings and locations. */
  opengl?: boolean;
  /** The version of a file without #version, such as 100, 330 or es300 [default: 110]. Given as `VERSION`. */
  glslVersion?: string;
  /** Give resources, inputs and outputs that lack a binding or a location the lowest free one. */
  autoMap?: boolean;
  /** Link another file into the stage. Given as `FILE`. */
  link?: string[];
  /** Put a resource in a slot: NAME=SLOT or SET.BINDING=SLOT, with :CLASS before and SPACE. after the `=` if need be. Given as `RESOURCE=SLOT`. */
  remap?: string[];
  /** In MSL and OpenGL, use each binding number as the slot, instead of packing. */
  keepBindings?: boolean;
  /** Leave out unused resources and inputs; the others keep their slots. */
  stripUnused?: boolean;
  /** Negate the Y of the position. */
  flipY?: boolean;
  /** Convert the depth of the position to this range. */
  clipDepth?: "negative-one-to-one" | "zero-to-one";
  /** Write #line directives that point at the source. */
  lineDirectives?: boolean;
  /** Assume that comparisons, minima and maxima see no NaN. */
  ignoreNans?: boolean;
  /** Declare each array of arrays as one array. */
  flattenArrays?: boolean;
  /** Apply one of the rarer settings, which the manual's page on text targets lists. Given as `NAME[=VALUE]`. */
  textOption?: string[];
  /** Declare each uniform buffer as an array of vectors. */
  flattenUniformBuffers?: boolean;
  /** Before 4.20, write no bindings, for drivers without GL_ARB_shading_language_420pack, as on macOS. */
  no420pack?: boolean;
  /** Link stages by the varyings' own names wherever the version has no locations. */
  keepVaryingNames?: boolean;
  /** Declare gl_PerVertex, as a separable program must. */
  separable?: boolean;
  /** In OpenGL, how many views a vertex shader draws. */
  viewCount?: number;
  /** In OpenGL, take the first vertex and instance of a draw from the driver where it tells them. */
  driverDrawBases?: boolean;
  /** Apply one of the rarer settings, which the manual's page on OpenGL lists. Given as `NAME[=VALUE]`. */
  glslOption?: string[];
  /** Count vertices and instances from bases that the application puts in the cbuffer DrawBases. */
  drawBases?: boolean;
  /** Write int16_t and uint16_t, for a compiler that is given -enable-16bit-types. */
  native16BitTypes?: boolean;
  /** Write the [[vk::…]] attributes that compile back to the same interface. */
  vulkanAttributes?: boolean;
  /** Apply one of the rarer settings, which the manual's page on writing HLSL lists. Given as `NAME[=VALUE]`. */
  hlslOption?: string[];
  /** Write for iOS instead of macOS. */
  ios?: boolean;
  /** Gather each descriptor set in an argument buffer. */
  argumentBuffers?: boolean;
  /** Read subpass inputs from the colour attachments. */
  framebufferFetch?: boolean;
  /** Write a vertex shader as a kernel that feeds tessellation. */
  vertexForTessellation?: boolean;
  /** Write the levels of triangles from a control shader that does not name its domain. */
  trianglePatches?: boolean;
  /** Apply one of the rarer settings, which the manual's page on Metal lists. Given as `NAME[=VALUE]`. */
  mslOption?: string[];
  /** Write push constants as a uniform buffer, not as immediates. */
  pushConstantsAsUniform?: boolean;
  /** The format of storage textures and texel buffers that name none, such as rgba16float. Given as `FORMAT`. */
  storageFormat?: string;
}
