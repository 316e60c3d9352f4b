from django.core.wsgi import get_wsgi_application

from affectbench.startup import refuse_unsafe_setup

refuse_unsafe_setup()
application = get_wsgi_application()
