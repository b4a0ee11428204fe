-- Drives the server through Neovim's own client: `nvim --headless -u SETUP -l test.lua`, in an empty folder.
-- SETUP holds the lines that docs/editors.md gives.

local function write(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(vim.split(text, "\n"), path)
end

local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 20), "waited in vain for " .. what)
end

local function text_of(path)
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufnr(path), 0, -1, true), "\n")
end

local function move_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) > 0, word)
end

local function mend_jump_and_rename(shader, header)
  vim.cmd.edit(shader)
  wait_for("an error", function() return #vim.diagnostic.get(0) > 0 end)
  local errors = vim.diagnostic.get(0)
  assert(#errors == 1 and errors[1].message:find("`brightnes`"), vim.inspect(errors))

  move_to("brightnes")
  vim.lsp.buf.code_action({ apply = true })
  wait_for("the fix", function() return #vim.diagnostic.get(0) == 0 end)
  assert(text_of(shader):find("😀 %*/ brightness%("))

  move_to("brightness")
  vim.lsp.buf.definition()
  wait_for("the jump", function() return vim.fn.expand("%:.") == header end)
  assert(vim.fn.expand("<cword>") == "brightness")

  vim.lsp.buf.rename("luminance")
  wait_for("the rename", function() return text_of(shader):find("😀 %*/ luminance%(") ~= nil end)
  assert(text_of(header):find("float luminance%("))

  -- The header is not saved, and the shader compiles against its buffer. A request sends a buffer's changes first.
vim.lsp.buf_request_sync(vim.fn.bufnr(header), "textDocument/foldingRange", { textDocument = vim.lsp.util.make_text_document_params() })
  local client, module = vim.lsp.get_clients({ name = "glasswing" })[1], nil
  local command = { command = "glasswing.showSpirv", arguments = { vim.uri_from_fname(vim.fn.fnamemodify(shader, ":p")) } }
  client:exec_cmd(command, { bufnr = vim.fn.bufnr(shader) }, function(failure, result) module = result or vim.inspect(failure) end)
  wait_for("the module", function() return module ~= nil end)
  assert(module:find("OpEntryPoint Fragment"), module)
  print(shader .. ": mended, jumped and renamed")
end

write("glasswing.toml", [=[
include = ["lib"]
defines = { GAIN = 2.0 }

[[shaders]]
files = ["*PS.hlsl"]
stage = "frag"
]=])
write("lib/light.glsl", "float brightness(vec3 color) { return GAIN * color.g; }")
write("shaders/lit.frag", [[
#version 450
#include <light.glsl>
layout(location = 0) out float shade;
void main() { shade = /* 😀 */ brightnes(vec3(1)); }]])
write("lib/light.hlsli", "float brightness(float3 color) { return GAIN * color.g; }")
write("shaders/litPS.hlsl", [[
#include <light.hlsli>
float main() : SV_Target { return /* 😀 */ brightnes(1); }]])

mend_jump_and_rename("shaders/lit.frag", "lib/light.glsl")
mend_jump_and_rename("shaders/litPS.hlsl", "lib/light.hlsli")
