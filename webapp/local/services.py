"""How the web server and a worker are started."""

import os
import signal
import socket
import subprocess
import sys

from nlp.messages import InputError, _
from webapp import environment
from webapp.local.processes import Service

LOOPBACK = "127.0.0.1"
WEB_PROCESSES = 2


def listen(host: str = LOOPBACK) -> socket.socket:
    """The launcher holds the port, so a taken one is noticed first and a restarted web server drops no request."""
    try:
        return socket.create_server((host, environment.PORT), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            _(
                "Port %(port)s cannot be used (%(reason)s). Stop the program that holds it, or choose another "
                "port, as in: TAHQIQ_PORT=%(other)s ./run",
                port=str(environment.PORT),
                reason=os.strerror(error.errno or 0),
                other="8001" if environment.PORT != 8001 else "8002",
            )
        ) from None


def web_server(listener: socket.socket, processes: int = WEB_PROCESSES) -> Service:
    options = [f"--workers={processes}", "--threads=6", "--timeout=120", "--log-level=warning", "--no-control-socket"]
    # An Arabic letter takes six bytes in an address.
    options.append("--limit-request-line=8190")
    # Whose forwarded headers count is for `webapp.proxy` alone to say.
    options.append("--forwarded-allow-ips=")
    command = [sys.executable, "-P", "-m", "gunicorn", f"--bind=fd://{listener.fileno()}", *options]
    # Naming the configuration keeps gunicorn from running a gunicorn.conf.py that lies in the working folder.
    command += ["--config=python:webapp.local", "webapp.wsgi"]
    # SIGINT does not wait for browsers' idle connections.
    return Service("web server", command, signal.SIGINT, {"pass_fds": [listener.fileno()]})


def worker(queue: str) -> Service:
    # Solo, because a child forked after torch has computed hangs.
    options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=warning"]
    command = [sys.executable, "-P", "-m", "celery", "--quiet", "--app=webapp.celery", "worker", f"--queues={queue}"]
    # Celery warns of root because of pickled messages, and ours are JSON.
    quiet = {"C_FORCE_ROOT": "1", "PYTHONWARNINGS": "ignore:You're running the worker with superuser"}
    # Celery's log goes to standard error, and only its farewell to standard output.
    streams = {"env": quiet | os.environ, "stdout": subprocess.DEVNULL}
    # Niced, so that pages stay quick while an analysis has every core.
    return Service(f"{queue} worker", [*command, *options], options=streams, niceness=10)
