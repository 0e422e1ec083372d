// Every script gets the root's hash and index as KEYS[1] and KEYS[2], and then those of one part or of all.
// An object in the root has not been moved yet, or was written since by a cpr of layout 1, so it is the newer one.
// The scripts keep to the commands that docs/remotes.md grants an ACL user.
import { LAYOUT } from "./layout.ts";

export const NEWER_LAYOUT = "NEWERLAYOUT";

/**
 * A cpr of layout 1 knows of no version but the one in each space's `format` object. Where that object was, the root
 * keeps a notice, which such a cpr reads as a format too new for it. It would otherwise see a wiped remote.
 */
const COMMON = `
if tonumber(redis.call('HGET', KEYS[1], '.layout') or ${LAYOUT}) > ${LAYOUT} then
  return redis.error_reply('${NEWER_LAYOUT} the store has a later layout')
end
local NOTICE = '{"format":${LAYOUT},"moved":true}'
local function isFormat(name) return name:sub(-7) == '/format' end
local function isNotice(name) return isFormat(name) and redis.call('HGET', KEYS[1], name) == NOTICE end`;

/**
 * The HSET comes first because Redis checks its memory limit only before a script's first write. A root that is at a
 * host's cap may refuse the notice, which must not stop it from being emptied.
 */
const STORE = `${COMMON}
local function store(name, bytes)
  redis.call('HSET', KEYS[3], name, bytes)
  redis.call('ZADD', KEYS[4], 0, name)
  redis.call('HDEL', KEYS[1], name)
  redis.call('ZREM', KEYS[2], name)
  if isFormat(name) then redis.pcall('HSET', KEYS[1], name, NOTICE, '.layout', ${LAYOUT}) end
end`;

/** ARGV: name, size limit. Returns the bytes, nil, or the size of an object that is over the limit. */
export const GET: string = `${COMMON}
for _, hash in ipairs(isNotice(ARGV[1]) and {KEYS[3]} or {KEYS[1], KEYS[3]}) do
  local size = redis.call('HSTRLEN', hash, ARGV[1])
  if size > tonumber(ARGV[2]) then return size end
  local bytes = redis.call('HGET', hash, ARGV[1])
  if bytes then return bytes end
end`;

/** ARGV: name, bytes. */
export const PUT: string = `${STORE}
store(ARGV[1], ARGV[2])`;

/** KEYS[5]: an upload. ARGV: name, size. Returns 0 if the upload is not whole. */
export const PUT_UPLOADED: string = `${STORE}
local whole = redis.call('STRLEN', KEYS[5]) == tonumber(ARGV[2])
if whole then store(ARGV[1], redis.call('GET', KEYS[5])) end
redis.call('DEL', KEYS[5])
return whole and 1 or 0`;

/** ARGV: name. */
export const DELETE: string = `${COMMON}
for at = isNotice(ARGV[1]) and 3 or 1, 3, 2 do
  redis.call('HDEL', KEYS[at], ARGV[1])
  redis.call('ZREM', KEYS[at + 1], ARGV[1])
end`;

/** ARGV: the names of one part's objects. Those that someone else has moved, replaced or deleted are left alone. */
export const MOVE: string = `${STORE}
for _, name in ipairs(ARGV) do
  local bytes = redis.call('HGET', KEYS[1], name)
  if bytes and not isNotice(name) then store(name, bytes) end
end`;

const UNMOVED_NAMES = `${COMMON}
local unmoved = {}
for _, name in ipairs(redis.call('HKEYS', KEYS[1])) do
  if name ~= '.layout' and not isNotice(name) then unmoved[#unmoved + 1] = name end
end`;

/** Returns the names of the objects in the root. */
export const UNMOVED: string = `${UNMOVED_NAMES}
return unmoved`;

/**
 * ARGV: prefix. Returns the names, perhaps some twice, and how many objects the root holds.
 *
 * Redis evicts whole keys, so a part's hash or its index can vanish, but neither can lose a piece. Whichever was lost
 * holds only what has been written since, so the two agree exactly when their sizes do. If not, the index is rebuilt.
 * A user who may only read still gets the right answer, since those writes are allowed to fail.
 */
export const LIST: string = `${UNMOVED_NAMES}
local found = {}
local function take(names)
  for _, name in ipairs(names) do
    if name:sub(1, #ARGV[1]) == ARGV[1] then found[#found + 1] = name end
  end
end
take(unmoved)
for at = 3, #KEYS, 2 do
  local hash, index = KEYS[at], KEYS[at + 1]
  if redis.call('HLEN', hash) == redis.call('ZCARD', index) then
    take(redis.call('ZRANGEBYLEX', index, '[' .. ARGV[1], '(' .. ARGV[1] .. '\\255'))
  else
    local names = redis.call('HKEYS', hash)
    take(names)
    if type(redis.pcall('DEL', index)) == 'number' then
      for _, name in ipairs(names) do redis.pcall('ZADD', index, 0, name) end
    end
  end
end
return {found, #unmoved}`;
