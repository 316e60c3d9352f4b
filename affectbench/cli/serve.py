import sys
from contextlib import nullcontext
from ipaddress import IPv4Address, IPv6Address, ip_address

import click

from affectbench.cli._progress import shown_steps


def _address(host: str) -> IPv4Address | IPv6Address:
    return ip_address("127.0.0.1" if host == "localhost" else host)


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, type=_address, metavar="IP", help="The address to listen on."
)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535), help="The port to listen on.")
@click.option("--demo", is_flag=True, help="Add a simulated study to try things on.")
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1, 64), help="Web processes.")
def command(host: IPv4Address | IPv6Address, port: int, demo: bool, workers: int) -> None:
    """Start the web application, and print a link that signs you in."""
    if sys.stderr.isatty():  # a log has only JSON lines
        click.echo("Starting Affectbench…", err=True)
    from django.conf import settings

    from affectbench.server.children import supervised
    from affectbench.server.web import check_port_free, serve_web
    from affectbench.server.worker import work
    from affectbench.startup import one_process_at_a_time, open_installation, refuse_unsafe_setup

    refuse_unsafe_setup()
    public = settings.PUBLIC_URL.startswith("https://")
    if not host.is_loopback and not public:
        raise click.ClickException(
            f"Other machines can reach {host}. Put a TLS proxy in front, and set AFFECTBENCH_URL to its https address."
        )
    check_port_free(str(host), port)
    open_installation()
    from django.db import connection

    from foundation.accounts.services import sign_in_link_create, user_first

    with one_process_at_a_time():
        user = user_first()
    # A service's output goes to a log, which is no place for a link that signs someone in.
    logged = public and not sys.stdout.isatty()
    paths = {} if logged else {"Sign in (works once)": sign_in_link_create(user)}
    if demo:
        from affectbench.demo.study import demo_coding_path

        with shown_steps() as say:
            path = demo_coding_path(user, say=say)
        if path and not logged:
            paths["Code the demo's clips"] = path
    connection.close()
    base = settings.PUBLIC_URL or f"http://{f'[{host}]' if host.version == 6 else host}:{port}"

    def announce() -> None:
        links = "".join(f"  {title + ':':<24}{base}{path}\n" for title, path in paths.items())
        links = links or "  `affectbench link` prints a link that signs you in.\n"
        click.echo(f"\nAffectbench is running.\n\n{links}\nData is kept in {settings.HOME}. Ctrl+C stops the server.")

    with nullcontext() if settings.REDIS_URL else supervised(work):
        serve_web(str(host), port, workers=workers, on_ready=announce)
