-- Tries the language server with Neovim as its client.
-- `.ci/editors` runs it, after the set-up lines of docs/editors.md.

local PATIENCE_MS = 60000

---@param what string
---@param condition fun(): boolean
local function await(what, condition)
  if not vim.wait(PATIENCE_MS, condition, 20) then
    error(("waited in vain for %s, with %s"):format(what, vim.inspect(vim.diagnostic.get())))
  end
  io.write("ok: ", what, "\n")
end

---@param path string
local function open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  await("the server, in " .. vim.fs.basename(path), function()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 1
  end)
end

---@param lines string[]
local function type_lines(lines)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
end

---Puts the cursor on the first byte of some text.
---@param text string
local function go_to(text)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search("\\V" .. text, "c") > 0, "there is no " .. text)
end

---@param buffer integer
---@param text string
---@return boolean
local function holds(buffer, text)
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
  return table.concat(lines, "\n"):find(text, 1, true) ~= nil
end

---Waits for the one problem of this buffer to underline `guilty`, or for there to be none.
---@param guilty string?
local function await_problem(guilty)
  await("a problem at " .. (guilty or "nothing"), function()
    local all = vim.diagnostic.get(0)
    local one = all[1]
    if not one or not guilty then
      return not one and not guilty
    end
    local line = vim.fn.getline(one.lnum + 1)
    return #all == 1 and line:sub(one.col + 1, one.end_col) == guilty
  end)
end

---@param ask fun()
---@param text string
local function await_popup(ask, text)
  ask()
  await("a popup with " .. text, function()
    local window = vim.b.lsp_floating_preview
    local is_shown = window ~= nil and vim.api.nvim_win_is_valid(window)
    return is_shown and holds(vim.api.nvim_win_get_buf(window), text)
  end)
  vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
end

---@param ask fun(options: table)
---@param what string
---@param count integer
local function await_list(ask, what, count)
  local found = 0
  ask({
    on_list = function(list)
      found = #list.items
    end,
  })
  await(count .. " " .. what, function()
    return found == count
  end)
end

local home = vim.fs.joinpath(vim.fn.tempname(), "Мои игры [1]")
local game = vim.fs.joinpath(home, "game")
vim.fn.mkdir(game, "p")
vim.fn.writefile({ 'sources = ["main.asm"]' }, game .. "/rom.toml")
vim.fn.writefile({ "nop" }, game .. "/main.asm")

open(game .. "/main.asm")
type_lines({
  ".use keys",
  "; Waits for a key.",
  "await_key:",
  "call key_press",
  "/* 玩家 😀 */ jmp await_kay",
  "    add r1, r2, 3",
  "    ret",
})
await_problem("await_kay")

go_to("await_kay")
vim.lsp.buf.code_action({ apply = true })
await_problem(nil)

await("colours", function()
  local column = #"/* 玩家 😀 */ jmp "
  local token = (vim.lsp.semantic_tokens.get_at_pos(0, 4, column) or {})[1]
  return token ~= nil and token.type == "function" and token.start_col == column
end)

go_to("await_key\\$")
await_popup(vim.lsp.buf.hover, "Waits for a key.")
await_list(function(options)
  vim.lsp.buf.references(nil, options)
end, "references", 2)
await_list(vim.lsp.buf.document_symbol, "symbol in the outline", 1)
await_list(function(options)
  vim.lsp.buf.workspace_symbol("await_key", options)
end, "symbol in the workspace", 1)

vim.lsp.buf.rename("pause")
await("the rename", function()
  return holds(0, "pause:\ncall key_press\n/* 玩家 😀 */ jmp pause\n")
end)

go_to("add")
await_popup(vim.lsp.buf.hover, "34 12 00 03")
go_to("r2")
await_popup(vim.lsp.buf.signature_help, "add %a(register)")

vim.lsp.buf.format({ timeout_ms = PATIENCE_MS })
assert(holds(0, "pause:\n    call key_press\n"), "it was not laid out")

go_to("ess")
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local offered = assert(client:request_sync("textDocument/completion", position, PATIENCE_MS, 0))
await("a completion", function()
  return vim.iter(offered.result):any(function(item)
    return item.label == "key_press"
  end)
end)

vim.lsp.buf.definition()
await("the library's file", function()
  return vim.fn.expand("%:t") == "keys.asm" and vim.api.nvim_get_current_line() == "key_press:"
end)

open(game .. "/rom.toml")
type_lines({ 'sources = ["mian.asm"]' })
await_problem('"mian.asm"')

local architecture = home .. "/schematics/architecture/Мой ЦП"
vim.fn.mkdir(architecture .. "/sandbox", "p")
vim.fn.writefile({ "[instructions]", "halt", "11111111" }, architecture .. "/spec.isa")
open(architecture .. "/sandbox/a.asm")
type_lines({ "halt", "nop" })
await_problem("nop")
open(architecture .. "/spec.isa")
type_lines({ "[instructions]", "put %a(rag)", "11111111" })
await_problem("rag")
