from django.core.wsgi import get_wsgi_application

import affectbench.celery  # noqa: F401 - chooses the settings, and lets requests send jobs

application = get_wsgi_application()
