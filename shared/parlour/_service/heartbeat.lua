-- Records a replica's heartbeat, and returns all running replicas. Only Redis's own clock is trusted.
local replica, vitals, lapse = ARGV[1], ARGV[2], tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
redis.call('ZADD', 'replicas', now, replica)
redis.call('HSET', 'vitals', replica, vitals)
for _, lapsed in ipairs(redis.call('ZRANGEBYSCORE', 'replicas', '-inf', now - lapse)) do
  redis.call('ZREM', 'replicas', lapsed)
  redis.call('HDEL', 'vitals', lapsed)
end
return redis.call('ZRANGE', 'replicas', 0, -1)
