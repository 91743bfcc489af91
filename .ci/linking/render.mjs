// Usage: node render.mjs WEBGPU_INDEX_JS REPLY FOLDER...
// Makes a render pipeline of each folder that `hachure pipeline --to wgsl` wrote, by its pipeline.json alone, on Dawn's
// null backend. REPLY gets a JSON array with null or an error for each.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [modulePath, replyPath, ...folders] = process.argv.slice(2);
const { create } = await import(pathToFileURL(modulePath));

// Dawn shuts down if this object is collected.
globalThis.gpu = create(['backend=null']);
const adapter = await globalThis.gpu.requestAdapter();
const requiredLimits = {};
for (const name in adapter.limits) {
  if (typeof adapter.limits[name] === 'number') requiredLimits[name] = adapter.limits[name];
}
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features], requiredLimits });

/** @param {{type: string}} output */
function colorFormat({ type }) {
  const channels = ['r', 'rg', 'rg', 'rgba'][Number(type.match(/vec(\d)/)?.[1] ?? 1) - 1];
  return `${channels}16${{ u: 'uint', i: 'sint' }[type[0]] ?? 'float'}`;
}

/** @param {string} folder */
async function verdict(folder) {
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const description = JSON.parse(read('pipeline.json'));
  device.pushErrorScope('validation');
  const layout = device.createPipelineLayout({
    bindGroupLayouts: description.bind_group_layouts.map((group) => device.createBindGroupLayout(group)),
    immediateSize: description.immediate_size ?? 0,
  });
  const [vertex, fragment] = description.stages.map(({ file, entry_point }) => ({
    module: device.createShaderModule({ code: read(file) }),
    entryPoint: entry_point,
  }));
  const attributes = description.vertex_attributes.map(({ location, format }, index) => ({
    shaderLocation: location,
    format,
    offset: 16 * index,
  }));
  const targets = [];
  for (const output of description.color_outputs) targets[output.location] = { format: colorFormat(output) };
  device.createRenderPipeline({
    layout,
    vertex: { ...vertex, buffers: attributes.length ? [{ arrayStride: 16 * attributes.length, attributes }] : [] },
    fragment: fragment && { ...fragment, targets: Array.from(targets, (target) => target ?? null) },
    depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
  });
  return (await device.popErrorScope())?.message ?? null;
}

const verdicts = [];
for (const folder of folders) verdicts.push(await verdict(folder));
writeFileSync(replyPath, JSON.stringify(verdicts));
process.exit(0);
