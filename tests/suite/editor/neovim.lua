-- What a user does in Neovim. A failed assertion ends it with status 1.

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), "waited in vain for " .. what)
end

local function has(text)
  return function() return vim.fn.search("\\V" .. text, "nw") > 0 end
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function ask(method)
  local client = vim.lsp.get_clients({ name = "hclx" })[1]
  return client:request_sync(method, vim.lsp.util.make_position_params(0, client.offset_encoding), 60000, 0).result
end

vim.cmd.edit(vim.fn.fnameescape("my module/main.tf"))
wait_for("the error", function() return #errors() == 1 end)
local found = errors()[1]
assert(vim.fn.getline(3):sub(found.col + 1, found.end_col) == "var.prot", vim.inspect(found))

vim.fn.search("prot")
assert(ask("textDocument/completion")[1].label == "port")
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait_for("the fix", has("var.port"))
wait_for("the error to go", function() return #errors() == 0 end)

assert(ask("textDocument/hover").contents.value:find("= 80", 1, true))
vim.lsp.buf.definition()
wait_for("the jump", function() return vim.fn.line(".") == 1 end)

vim.fn.search("web")
vim.lsp.buf.rename("app")
wait_for("the rename", has("moved {"))
vim.lsp.buf.format({ timeout_ms = 60000 })
vim.cmd.write()
