from benchmarks import servers
from foundation.cache import SharedCache


def test_it_is_shared_through_redis_and_carries_on_without_it(monkeypatch):
    monkeypatch.setattr(SharedCache, "next_try", 0.0)
    with servers.redis() as broker:
        one, other = SharedCache(broker.url, {}), SharedCache(broker.url, {})
        one.set("count", 1)
        assert other.incr("count") == 2

        broker.kill()
        assert one.get("count") is None
        assert one.get_or_set("count", 10) == 10
        assert one.incr("count") == 11

        broker.start()
        SharedCache.next_try = 0.0
        assert one.add("count", 20)
        assert other.get("count") == 20
