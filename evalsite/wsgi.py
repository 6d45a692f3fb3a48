import os

from django.core.wsgi import get_wsgi_application

from comparisons.database.checkpoints import take_over_checkpoints

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
application = get_wsgi_application()
take_over_checkpoints()
