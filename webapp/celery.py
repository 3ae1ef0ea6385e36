import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
app = Celery("tahqiq", include=["webapp.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
