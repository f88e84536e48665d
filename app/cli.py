"""The `livefig` command."""

import shlex
import signal
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import click

from . import manifest, starter
from .dev import static_server
from .dev.access import LocalAccessMiddleware
from .dev.live_reload import LiveReloadApp
from .dev.rebuild_loop import BuildResult, build_on_change
from .support.errors import BuildError
from .support.progress import console
from .support.strings import format_strings, list_languages
lazy from .dev.snapshot import take_snapshots
lazy from .site import builder, figure_loader, ownership

files_argument = click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[FILE.py]...")
language_option = click.option(
    "--language", metavar="TAG", help=f"The language of the interface: {', '.join(list_languages())}."
)


class CommandGroup(click.Group):
    """Shows a BuildError or an OSError as a message, without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BuildError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=CommandGroup)
@click.version_option(package_name="livefig")
def main() -> None:
    """Build simulations that a reader can touch.

    Commands take Python files with one figure each, or else read panel.yaml in the current directory. Without
    either, they take the built-in gallery.
    """


@main.command()
@click.argument("name")
def new(name: str) -> None:
    """Start a figure: write NAME/model.py, NAME/figure.py and, if there is none, panel.yaml."""
    created_paths = [path.as_posix() for path in starter.create_figure(name, Path())]
    click.echo(f"Wrote {', '.join(created_paths)}")
    if manifest.FILE_NAME not in created_paths:
        click.echo(f"{manifest.FILE_NAME} is as you left it. To list the figure, add under `figures:`\n      - {name}")
    click.echo("To see it, and again after each save: livefig serve --open")


@main.command()
@click.option(
    "--out", "output_directory", type=click.Path(file_okay=False, path_type=Path), default="site", show_default=True
)
@click.option("--replace", is_flag=True, help="Delete pages that this build lacks, or overwrite another site.")
@click.option("--single-file", is_flag=True, help="Write each figure as NAME.html, which runs with no server.")
@click.option("--url", help="Where the site will be published, in place of `url` in panel.yaml.")
@language_option
@files_argument
def build(
    files: tuple[Path, ...],
    output_directory: Path,
    replace: bool,
    single_file: bool,
    url: str | None,
    language: str | None,
) -> None:
    """Write the site to a directory, ready for any static host."""
    site = manifest.load_manifest(Path.cwd(), files).override(url=url, language=language)
    if single_file:
        return _build_single_files(site, output_directory, replace)
    if not replace:
        ownership.check_owner(site, output_directory)
    author_files = builder.build_site(site, output_directory, replace=replace)
    ownership.record_owner(site, output_directory)
    _print_author_files(author_files, site.root.resolve())
    if names := [name for name, page in figure_loader.load_pages(site).items() if not page.pictures]:
        command = shlex.join(["livefig", "snapshot", *(path.as_posix() for path in files)])
        console.print(f"There is no picture yet of {', '.join(names)} to show while loading: run `{command}`.")
    click.echo(f"The site is in {output_directory}")


def _build_single_files(site: manifest.Manifest, output_directory: Path, replace: bool) -> None:
    paths = [output_directory / f"{name}.html" for name in figure_loader.load_pages(site)]
    for path in [] if replace else paths:
        ownership.check_file_owner(site, path)
    author_files = builder.build_site(site, output_directory, as_single_files=True)
    _print_author_files(author_files, site.root.resolve(), "these figures")
    for path in paths:
        ownership.record_owner(site, path)
        click.echo(f"Wrote {click.format_filename(path)} ({path.stat().st_size / 1e6:.1f} MB)")


def _print_author_files(paths: list[Path], root: Path, subject: str = "the site") -> None:
    if paths:
        click.echo(f"Anyone who can open {subject} can read these files of yours:")
    for path in paths:
        click.echo(f"  {click.format_filename(path.relative_to(root) if path.is_relative_to(root) else path)}")


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default=static_server.LOOPBACK, show_default=True, help="The address to listen on.")
@click.option("--open", "open_browser", is_flag=True, help="Open the site in a browser.")
@language_option
@files_argument
def serve(files: tuple[Path, ...], port: int, host: str, open_browser: bool, language: str | None) -> None:
    """Serve the site, and rebuild and reload it after each save. A figure is compiled when it is first opened."""
    with static_server.create_listener(host, port) as listener, TemporaryDirectory(prefix="livefig-") as site_directory:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        app = LiveReloadApp(Path(site_directory))
        builds = build_on_change(Path.cwd(), Path(site_directory), files, language, app.requests, app.publish_progress)
        with (
            suppress(KeyboardInterrupt),
            closing(builds),
            static_server.serve_in_background(LocalAccessMiddleware(app, host), listener) as url,
            closing(app),
        ):
            click.echo(f"Serving at {url} (Ctrl+C stops)")
            if open_browser:
                # With a text-mode browser, or one that $BROWSER names, this returns only when the browser exits.
                Thread(target=webbrowser.open, args=[url], daemon=True).start()
            console.print("Building ...")
            for result in builds:
                app.publish_result(result)
                _print_result(result)


def _print_result(result: BuildResult) -> None:
    if result.error_message:
        console.print(f"Error: {result.error_message}", style="red")
        console.print("Waiting for the next save.")
    else:
        console.print(f"Built {result.figure_name or 'the site'} in {result.duration_s:.1f} s")


@main.command("strings")
@click.argument("language", type=click.Choice(list_languages()), default="en")
def print_strings(language: str) -> None:
    """Print the interface's strings as YAML, to translate or reword."""
    # As bytes, since a redirected stream on Windows is not UTF-8.
    click.echo(format_strings(language).encode(), nl=False)


@main.command()
@click.argument("figures", nargs=-1, metavar="[NAME | FILE.py]...")
def snapshot(figures: tuple[str, ...]) -> None:
    """Take the pictures that the gallery and the loading state show, of the given figures or of all."""
    files = [Path(figure) for figure in figures if figure.endswith(".py")]
    if files and len(files) < len(figures):
        raise click.UsageError("Give either names from panel.yaml or Python files, but not both.")
    take_snapshots(manifest.load_manifest(Path.cwd(), files), () if files else figures)
