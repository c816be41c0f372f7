-- Opens a.cu with the set-up of docs/guide/editors.md, and prints what a user would see as JSON.
dofile("setup.lua")
vim.cmd("filetype on | edit a.cu")

local function await(wanted)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == wanted end), "no " .. wanted .. " diagnostics")
end

local function ask(method, parameters)
  parameters.textDocument = vim.lsp.util.make_text_document_params()
  return select(2, next(vim.lsp.buf_request_sync(0, method, parameters, 60000))).result
end

await(1)
local found = vim.diagnostic.get(0)[1]
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
local hover = ask("textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"))
vim.lsp.inlay_hint.enable(true)
assert(vim.wait(60000, function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end), "no hint")
local seen = {
  marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1],
  hover = hover.contents.value,
  hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label,
}
vim.lsp.buf.code_action({ apply = true })
await(0)
seen.text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
io.stdout:write(vim.json.encode(seen))
