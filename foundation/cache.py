"""The cache that processes share. While Redis is away, each uses its own memory."""

import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

PAUSE_SECONDS = 5  # after a failure, so that not every request waits for a Redis that hangs


def _or_from_memory(name: str) -> Callable[..., Any]:
    def method(self: "SharedCache", *arguments: Any, **options: Any) -> Any:
        if time.monotonic() >= SharedCache.next_try:
            try:
                return getattr(RedisCache, name)(self, *arguments, **options)
            except RedisError:
                SharedCache.next_try = time.monotonic() + PAUSE_SECONDS
        return getattr(LocMemCache("while-redis-is-away", {}), name)(*arguments, **options)

    return method


class SharedCache(RedisCache):
    next_try = 0.0

    add, get, set, touch, delete = map(_or_from_memory, ("add", "get", "set", "touch", "delete"))
    has_key, incr, clear = map(_or_from_memory, ("has_key", "incr", "clear"))
    get_many, set_many, delete_many = map(_or_from_memory, ("get_many", "set_many", "delete_many"))
