-- Drives the language server through Neovim's own client, with the manual's settings, in the folder of a project.

local function request(method, more)
  local parameters = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, 'utf-16'), more or {})
  local _, reply = next(assert(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, parameters, 10000)))
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

local function wait_for(what, holds)
  assert(vim.wait(10000, holds), what .. ': ' .. vim.inspect(vim.diagnostic.get(0)))
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function go_to(pattern)
  vim.cmd('normal! gg')
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

local function open(name, lines)
  vim.fn.writefile(lines, name)
  vim.cmd.edit(name)
  wait_for('an error', function() return #errors() == 1 end)
end

local function fix(pattern)
  go_to(pattern)
  vim.lsp.buf.code_action({ apply = true })
  wait_for('the fix', function() return #errors() == 0 end)
end

vim.cmd('filetype on')
vim.fn.mkdir('.git')
vim.fn.mkdir('include')
vim.fn.writefile({
  'struct Light { float3 color; float range; };',
  'cbuffer Frame : register(b2) { Light sun; };',
  '#define REACH sun.range',
}, 'include/light.hlsli')

open('lit.hlsl', {
  '#include "light.hlsli"',
  '#if 0',
  'never',
  '#endif',
  'float4 main() : SV_Target { return saturat(REACH * sun.range); }',
})
fix('saturat')
assert(vim.diagnostic.get(0)[1].lnum == 2, 'the inactive line')
go_to('range')
assert(request('hover').contents.value:match('float range.*offset 12'))
assert(request('definition')[1].uri:match('light.hlsli$'))
assert(request('completion')[1].label == 'color')
assert(request('signatureHelp').signatures[1].label:match('saturate'))
assert(request('documentSymbol')[1].name == 'main')
assert(#request('references', { context = { includeDeclaration = true } }) == 3)

-- The header is renamed in a buffer that is never saved, and the shader must see that.
vim.lsp.util.apply_workspace_edit(request('rename', { newName = 'radius' }), 'utf-16')
assert(vim.fn.getbufline('light.hlsli', 3)[1] == '#define REACH sun.radius')
wait_for('the new name', function() return request('hover') and request('hover').contents.value:match('radius') end)

open('a.frag', { '#version 450', 'void main() { normalise(vec2(1)); }' })
fix('normalise')
open('a.wgsl', { 'fn f() -> f32 { return 1.0 }' })
fix('}')
print('Neovim agrees\n')
