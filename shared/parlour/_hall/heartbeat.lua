-- Notes that a replica lives, and returns all that do. Only Redis's own clock is trusted.
local replicas, replica, lapse = KEYS[1], ARGV[1], tonumber(ARGV[2])
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
redis.call('ZADD', replicas, now, replica)
redis.call('ZREMRANGEBYSCORE', replicas, '-inf', now - lapse)
return redis.call('ZRANGE', replicas, 0, -1)
