-- Seals a fresh state. It takes away what reaches outside or differs between runs, and makes the
-- library functions whose loops no hook can interrupt pay in advance.
local charge, out_of_memory, pay_for_search

local error, getmetatable, rawget, select, type = error, getmetatable, rawget, select, type
local next_by_hash, pcall, setmetatable, tostring = next, pcall, setmetatable, tostring
local find, format, gmatch, gsub = string.find, string.format, string.gmatch, string.gsub
local match, rep = string.match, string.rep
local concat, insert, move, remove = table.concat, table.insert, table.move, table.remove
local pack, sort, unpack = table.pack, table.sort, table.unpack
local tointeger = math.tointeger

collectgarbage, dofile, load, loadfile, print, warn = nil
math.random, math.randomseed, string.dump = nil

local function metamethod(value, name)
  local metatable = getmetatable(value)
  return type(metatable) == "table" and rawget(metatable, name) or nil
end

local function expect_table(value, name)
  if type(value) ~= "table" then
    error(format("bad argument #1 to '%s' (table expected, got %s)", name, type(value)))
  end
end

-- Errors. Lua turns hooks off in a finalizer, and in the message handler of an error that a hook raised.

local function unless_out_of_memory(ok, ...)
  if not ok and ... == "not enough memory" then out_of_memory() end
  return ok, ...
end

function _G.pcall(...)
  return unless_out_of_memory(pcall(...))
end

local function handled(handler, ok, ...)
  if ok then return true, ... end
  return false, (select(2, unless_out_of_memory(pcall(handler, (...)))))
end

function _G.xpcall(body, handler, ...)
  return handled(handler, unless_out_of_memory(pcall(body, ...)))
end

-- Every metatable in use, so that the host can take their `__close` away when it stops the code.
local metatables = setmetatable({ [getmetatable("")] = true }, { __mode = "k" })

local function set_metatable(t, metatable)
  if type(metatable) == "table" then
    if rawget(metatable, "__gc") ~= nil or rawget(metatable, "__mode") ~= nil then
      error("'__gc' and '__mode' are not available")
    end
    metatables[metatable] = true
  end
  return setmetatable(t, metatable)
end

_G.setmetatable = set_metatable

-- Addresses.

local function has_address(value)
  return type(value) == "function" or type(value) == "table" and not metamethod(value, "__tostring")
end

function _G.tostring(...)
  return has_address((...)) and type((...)) or tostring(...)
end

function string.format(template, ...)
  if type(template) == "string" and find(template, "p", 1, true) then
    for conversion in gmatch(template, "%%[-+ #%d.]*(.?)") do
      if conversion == "p" then error("'%p' is not available") end
    end
  end
  local arguments = pack(...)
  for i = 1, arguments.n do
    if has_address(arguments[i]) then arguments[i] = type(arguments[i]) end
  end
  return format(template, unpack(arguments, 1, arguments.n))
end

-- Order. Keys go as numbers, strings, false, true.

local function no_order(key)
  error(format("a table with a %s as a key has no order", type(key)))
end

local function sorted_keys(t, also)
  local keys = { number = {}, string = {}, boolean = {} }
  local function add(key)
    local kind = keys[type(key)] or no_order(key)
    kind[#kind + 1] = key
  end
  for key in next_by_hash, t do add(key) end
  if also ~= nil and rawget(t, also) == nil then add(also) end
  local numbers, strings, booleans = keys.number, keys.string, keys.boolean
  sort(numbers)
  sort(strings)
  if #booleans == 2 then booleans = { false, true } end
  move(strings, 1, #strings, #numbers + 1, numbers)
  return move(booleans, 1, #booleans, #numbers + 1, numbers)
end

-- The first entry after position `at` that has not been cleared meanwhile.
local function entry_after(t, keys, at)
  for i = at + 1, #keys do
    local value = rawget(t, keys[i])
    if value ~= nil then return i, keys[i], value end
  end
  return #keys
end

function _G.pairs(t)
  local custom = metamethod(t, "__pairs")
  if custom then return custom(t) end
  expect_table(t, "pairs")
  local keys, at = sorted_keys(t), 0
  return function()
    local key, value
    at, key, value = entry_after(t, keys, at)
    return key, value
  end, t, nil
end

local ranks = { number = 1, string = 2, boolean = 3 }

-- `next(t)` is the usual test for an empty table, so it sorts nothing.
local function first_entry(t)
  local first, first_rank
  for key in next_by_hash, t do
    local rank = ranks[type(key)] or no_order(key)
    if first == nil or rank < first_rank or rank == first_rank and (key == false or rank < 3 and key < first) then
      first, first_rank = key, rank
    end
  end
  if first == nil then return nil end
  return first, rawget(t, first)
end

local walks = setmetatable({}, { __mode = "k" })

function _G.next(t, previous)
  expect_table(t, "next")
  if previous == nil then
    walks[t] = nil
    return first_entry(t)
  end
  local walk = walks[t]
  if not (walk and walk.positions[previous]) then
    walk = { keys = sorted_keys(t, previous), positions = {} }
    for i = 1, #walk.keys do walk.positions[walk.keys[i]] = i end
    walks[t] = walk
  end
  local _, key, value = entry_after(t, walk.keys, walk.positions[previous])
  if key == nil then return nil end
  return key, value
end

-- Lua's own sort picks pivots by the clock, which shows in the order of equal elements. This one is stable.
function table.sort(t, is_before)
  expect_table(t, "sort")
  local count, from, to, width = #t, {}, {}, 1
  for i = 1, count do from[i] = t[i] end
  while width < count do
    for start = 1, count, 2 * width do
      local middle = start + width
      local left, right, stop = start, middle, middle + width
      if stop > count then stop = count + 1 end
      for i = start, stop - 1 do
        local a, b, takes_right = from[left], from[right], left >= middle
        if not takes_right and right < stop then
          if is_before then takes_right = is_before(b, a) else takes_right = b < a end
        end
        if takes_right then to[i], right = b, right + 1 else to[i], left = a, left + 1 end
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, t)
end

-- Long loops. An argument that is not valid costs nothing here, and the real function refuses it.

local function charge_span(first, last)
  first, last = tointeger(first), tointeger(last)
  if first and last and last > first then charge((last + 0.0 - first) / 4) end
end

function table.move(from, first, last, ...)
  charge_span(first, last)
  return move(from, first, last, ...)
end

function table.concat(t, separator, first, last)
  expect_table(t, "concat")
  first, last = first or 1, last or #t
  charge_span(first, last)
  return concat(t, separator, first, last)
end

-- Makes room at `position`, or fills it, with one reading of a length that `__len` may change.
function table.insert(t, ...)
  if select("#", ...) ~= 2 or type(t) ~= "table" then return insert(t, ...) end
  local position, value, last = tointeger((...)), select(2, ...), #t
  if not position or position < 1 or position > last + 1 then
    error("bad argument #2 to 'insert' (position out of bounds)")
  end
  charge_span(position, last)
  move(t, position, last, position + 1)
  t[position] = value
end

function table.remove(t, wanted)
  if wanted == nil or type(t) ~= "table" then return remove(t) end
  local position, last = tointeger(wanted), #t
  if not position or position ~= last and (position < 1 or position > last + 1) then
    error("bad argument #2 to 'remove' (position out of bounds)")
  end
  local value = t[position]
  charge_span(position, last)
  move(t, position + 1, last, position)
  t[position > last and position or last] = nil
  return value
end

function string.rep(text, count, separator)
  if text == "" and (separator or "") == "" and tointeger(count) then return "" end
  return rep(text, count, separator)
end

local is_text = { string = true, number = true }

local function charge_search(search, text, pattern, start, most)
  if is_text[type(text)] and is_text[type(pattern)] then
    pay_for_search(search, text, pattern, tointeger(start or 1) or 1, tointeger(most or 0x7fffffffffffffff) or 0)
  end
end

function string.find(text, pattern, start, is_plain)
  charge_search(is_plain and "plain" or "find", text, pattern, start, 1)
  return find(text, pattern, start, is_plain)
end

function string.match(text, pattern, start)
  charge_search("match", text, pattern, start, 1)
  return match(text, pattern, start)
end

function string.gmatch(text, pattern, start)
  charge_search("gmatch", text, pattern, start)
  return gmatch(text, pattern, start)
end

function string.gsub(text, pattern, replacement, most)
  charge_search("gsub", text, pattern, 1, most)
  return gsub(text, pattern, replacement, most)
end

-- Arguments. Each table is kept alive, because its address tells the host what it was made from.

local passed_in = {}

local function remember(t, nulls)
  passed_in[#passed_in + 1] = t
  if not nulls then return end
  local length = 0
  local function is_present(index) return rawget(t, index) ~= nil or nulls[index] end
  set_metatable(t, {
    __len = function()
      while is_present(length + 1) do length = length + 1 end
      while length > 0 and not is_present(length) do length = length - 1 end
      return length
    end,
  })
end

-- Calls. These tables are all that one call could change for the next.

local originals = {}

for _, t in ipairs({ _G, math, string, table, utf8, getmetatable("") }) do
  local original = {}
  for key, value in next_by_hash, t do original[key] = value end
  originals[t] = original
end

local function begin(...)
  charge, out_of_memory, pay_for_search = ...
end

local function restore()
  passed_in = {}
  for t, original in next_by_hash, originals do
    if getmetatable(t) ~= nil then return false end
    walks[t] = nil
    for key in next_by_hash, t do t[key] = original[key] end
    for key, value in next_by_hash, original do t[key] = value end
  end
  return true
end

return begin, restore, remember, metatables
