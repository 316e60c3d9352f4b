import threading

from django.core.handlers.wsgi import WSGIHandler

from affectbench.server.turns import TakingTurns


def test_the_health_check_needs_no_turn_and_no_database(rf):
    statuses, environ = [], rf.get("/healthz").environ
    with_no_turn_free = TakingTurns(WSGIHandler(), at_once=0)
    asking = threading.Thread(target=with_no_turn_free, args=[environ, lambda *reply: statuses.append(reply[0])])
    asking.daemon = True
    asking.start()
    asking.join(60)
    assert statuses == ["200 OK"]
