// The bundler turns these files into strings.
declare module "*.hlsl" { const text: string; export default text; }
declare module "*.hlsli" { const text: string; export default text; }
declare module "*.frag" { const text: string; export default text; }
declare module "*.wgsl" { const text: string; export default text; }
declare module "*.shadertoy" { const text: string; export default text; }
